import { css, type CSSResult } from "lit";

/** All that shows before the first opening. */
export const cornerStyles: CSSResult = css`
  :host {
    display: contents;
    --_offset: var(--assistant-launcher-offset, 20px);
    --_size: var(--assistant-launcher-size, 56px);
  }
  .corner {
    inset: auto;
    inset-inline-end: var(--_offset);
    bottom: var(--_offset);
    padding: 0;
    border: 0;
    overflow: visible;
    background: none;
  }
  .toggle {
    display: grid;
    place-items: center;
    width: var(--_size);
    height: var(--_size);
    padding: 0;
    border: 1px solid transparent;
    border-radius: 50%;
    background: var(--_accent);
    box-shadow: 0 4px 16px #0004;
    color: var(--_on-accent);
    font-size: calc(var(--_size) * 0.42);
    cursor: pointer;
    transition: scale 0.12s;
  }
  .toggle:hover {
    scale: 1.05;
  }
`;
