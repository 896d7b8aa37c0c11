import { css, type CSSResult } from "lit";

/** `.field` is a text box or a select, and `.primary` a form's main `.button`. */
export const fieldStyles: CSSResult = css`
  .field {
    display: block;
    width: 100%;
    min-width: 0;
    min-height: 38px;
    margin: 0;
    padding: 6px 10px;
    /* The edge is all that shows a field, so it has a contrast of 3 to 1. */
    border: 1px solid color-mix(in srgb, var(--_muted) 72%, var(--_background));
    border-radius: calc(var(--_radius) * 0.75);
    background: var(--_background);
    color: var(--_text);
    font: inherit;
    /* iOS zooms in on a smaller text box. */
    font-size: max(16px, 1em);
    font-weight: 400;
    line-height: 1.4;
    text-overflow: ellipsis;
  }
  .field:focus-visible {
    outline-offset: -1px;
  }
  .field[aria-invalid="true"] {
    border-color: var(--_danger);
    outline-color: var(--_danger);
  }
  ::placeholder {
    color: var(--_muted);
    opacity: 1;
  }
  .select {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-items: center;
  }
  .select > * {
    grid-area: 1 / 1;
  }
  .select select {
    padding-inline-end: 32px;
    appearance: none;
    cursor: pointer;
  }
  .select .icon {
    justify-self: end;
    margin-inline-end: 10px;
    color: var(--_muted);
    rotate: 90deg;
    pointer-events: none;
  }
  .button {
    flex: 0 1 auto;
    min-height: 34px;
    padding-block: 4px;
  }
  .primary {
    padding-inline: 16px;
    border-color: transparent;
    background: var(--_accent);
    color: var(--_on-accent);
  }
  .primary:hover {
    opacity: 0.88;
  }
`;
