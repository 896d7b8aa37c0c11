import { css, type CSSResult } from "lit";

/** The menu and the dialog, which stand above the page. */
export const layerStyles: CSSResult = css`
  .menu,
  .confirm {
    border: 1px solid var(--_border);
    background: var(--_background);
    box-shadow: var(--assistant-shadow, 0 8px 28px -4px #0003);
    color: inherit;
    animation: appear 0.1s;
  }
  .menu {
    inset: auto;
    min-width: 190px;
    max-height: calc(100dvh - 16px);
    margin: 0;
    padding: 5px;
    border-radius: calc(var(--_corner) + 5px);
  }
  .menu hr {
    margin: 5px 10px;
    border: 0;
    border-top: 1px solid var(--_border);
  }
  .menu .danger {
    color: var(--_danger);
  }
  .confirm {
    width: 420px;
    max-width: calc(100vw - 32px);
    padding: 22px 22px 18px;
    border-radius: calc(var(--_radius) * 1.5);
  }
  .confirm::backdrop {
    background: #0007;
  }
  .confirm h2 {
    margin: 0;
    font-size: 1.125em;
    font-weight: 600;
    line-height: 1.3;
  }
  .confirm p {
    margin: 8px 0 20px;
    color: var(--_muted);
    font-size: 0.9375em;
    line-height: 1.5;
    overflow-wrap: anywhere;
  }
  .confirm div {
    display: flex;
    flex-wrap: wrap;
    justify-content: end;
    gap: 8px;
  }
  .confirm .button {
    min-height: var(--_row);
    padding-inline: 16px;
  }
  .confirm .destroy {
    border-color: transparent;
    background: var(--_danger);
    color: var(--_background);
  }
  .confirm .destroy:hover {
    background: color-mix(in srgb, var(--_danger) 85%, var(--_text));
  }
`;
