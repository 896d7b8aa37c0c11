import { css, type CSSResult } from "lit";

export const styles: CSSResult = css`
  .versions {
    display: flex;
    align-items: center;
    font-size: max(13px, 0.82em);
    font-variant-numeric: tabular-nums;
    white-space: nowrap;
    -webkit-user-select: none;
    user-select: none;
  }
  .versions .icon {
    font-size: 1.2em;
  }
  [part="version-previous"] .icon,
  [part="version-next"] .icon:dir(rtl) {
    scale: -1 1;
  }
  [part="version-previous"] .icon:dir(rtl) {
    scale: none;
  }
  .editor {
    align-self: stretch;
    margin-bottom: 16px;
    padding: 9px 0 10px;
    border: 1px solid var(--_border);
    border-radius: calc(var(--_radius) * 1.6);
    background: var(--_surface);
    scroll-margin: 12px;
  }
  .editor:has(textarea:focus) {
    border-color: var(--_accent);
    outline: 1px solid var(--_accent);
  }
  .scroller:has(.editor:focus-within) + .jump {
    visibility: hidden;
  }
  /* A hidden copy of the text gives the box its height. */
  .grower {
    display: grid;
    grid-template: minmax(0, auto) / minmax(0, 1fr);
  }
  .grower::after,
  textarea {
    grid-area: 1 / 1;
    max-height: min(12lh, 40dvh);
    padding: 0 16px;
    font: inherit;
    font-size: max(16px, 1em);
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
  .grower::after {
    content: attr(data-text) " ";
    visibility: hidden;
    overflow: hidden;
  }
  textarea {
    margin: 0;
    border: 0;
    outline: 0;
    background: none;
    color: inherit;
    resize: none;
    scrollbar-width: thin;
  }
  .editor > .buttons {
    justify-content: end;
    padding-block-start: 10px;
    padding-inline: 16px 10px;
  }
  .editor p {
    flex: 1 1 7em;
    line-height: 1.35;
    color: var(--_muted);
    font-size: max(12px, 0.78em);
  }
  .button.primary {
    border-color: transparent;
    background: var(--_accent);
    color: var(--_on-accent);
  }
`;
