import { css, type CSSResult } from "lit";
import { fieldStyles } from "../shared/fields.styles.js";
import { baseStyles, buttonStyles } from "../shared/theme.js";

const form = css`
  form {
    width: calc(100% - 2 * var(--_gutter));
    max-width: calc(var(--_width) - 2 * var(--_gutter));
    margin: 4px auto 8px;
    overflow-wrap: anywhere;
    animation: appear 0.2s ease-out;
    container-type: inline-size;
  }
  .card {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 14px;
    padding: 16px 16px 12px;
    border: 1px solid var(--_border);
    border-radius: calc(var(--_radius) * 1.5);
    background: color-mix(in srgb, var(--_surface) 55%, var(--_background));
  }
  .question {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    gap: 6px 10px;
  }
  .question > :not(.number) {
    grid-column: 2;
  }
  label {
    font-size: 0.9375em;
    font-weight: 500;
    line-height: 1.5;
  }
  .number {
    align-self: start;
    min-width: 1.85em;
    border-radius: 1em;
    background: var(--_hover);
    font-size: 0.75em;
    font-weight: 600;
    line-height: 1.85;
    text-align: center;
  }
  .note {
    margin: 0;
    color: var(--_muted);
    font-size: 0.8125em;
    line-height: 1.4;
  }
  .invalid {
    color: var(--_danger);
  }
  .foot,
  .chips {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 8px;
  }
  .foot {
    justify-content: end;
    gap: 4px 6px;
  }
  .foot .note {
    flex: 1 1 11em;
    padding-inline: 2px;
  }
  .quiet {
    border-color: transparent;
    color: var(--_muted);
  }
  @container (width < 420px) {
    .card .foot .note {
      flex-basis: 5em;
    }
    .card .quiet {
      padding-inline: 6px;
    }
    .primary {
      flex: 1 0 100%;
      margin-top: 4px;
      justify-content: center;
    }
  }
  .chips {
    margin-bottom: 4px;
  }
  .chips .button {
    min-height: 38px;
    padding: 6px 14px;
    font-size: 0.9375em;
    text-align: start;
  }
  [aria-pressed="true"] {
    border-color: var(--_accent);
    background: color-mix(in srgb, var(--_accent) 10%, transparent);
  }
  [aria-pressed] .icon {
    color: var(--_accent);
  }
  .badge {
    flex: none;
    color: var(--_accent);
    font-size: 0.8em;
  }
  @keyframes appear {
    from {
      opacity: 0;
    }
  }
`;

const asked = css`
  .hint {
    margin-inline-start: 4px;
    color: var(--_muted);
    font-size: 0.8667em;
    font-weight: 400;
  }
  .asked .field:not([type="text"]) {
    max-width: 12em;
  }
  .asked .chips {
    margin-bottom: 0;
  }
  /* A long form scrolls, and its buttons stay in view. */
  .asked .foot {
    position: sticky;
    bottom: 0;
    margin: -8px -8px -12px;
    padding: 8px 8px 12px;
    background: inherit;
    border-radius: 0 0 var(--_radius) var(--_radius);
    container-type: scroll-state;
  }
  /* A sign that more questions lie under them. */
  @container scroll-state(stuck: bottom) {
    .asked .foot::before {
      content: "";
      position: absolute;
      inset: auto -8px 100%;
      height: 16px;
      border-bottom: 1px solid var(--_border);
      background: linear-gradient(transparent, var(--_hover));
      pointer-events: none;
    }
  }
  .card.asked .foot .note {
    flex-basis: 14em;
    &:empty {
      flex-basis: 0;
    }
  }
  .asked .foot .primary {
    flex: none;
    margin: 0;
  }
  .asked input {
    scroll-margin-block: 40px 80px;
  }
  .option {
    display: flex;
    align-items: center;
    gap: 8px;
    min-height: 38px;
    padding-block: 4px;
    padding-inline: 12px 14px;
    border: 1px solid var(--_border);
    border-radius: calc(var(--_radius) * 0.75);
    background: var(--_background);
    font-weight: 400;
    cursor: pointer;
  }
  .option:hover {
    background: var(--_hover);
  }
  .option:has(:checked) {
    border-color: var(--_accent);
    background: color-mix(in srgb, var(--_accent) 10%, var(--_background));
  }
  .option input {
    flex: none;
    width: 16px;
    height: 16px;
    margin: 0;
    accent-color: var(--_accent);
  }
  [aria-disabled] {
    opacity: 0.5;
    cursor: default;
  }
`;

export const styles: CSSResult[] = [baseStyles, buttonStyles, fieldStyles, form];
export const askStyles: CSSResult[] = [...styles, asked];
