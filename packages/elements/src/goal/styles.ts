import { css, type CSSResult } from "lit";
import { fieldStyles } from "../shared/fields.styles.js";
import { panelStyles } from "../shared/panel.styles.js";

const opener = css`
  :host {
    min-width: 36px;
  }
  .opener {
    max-width: 100%;
    white-space: nowrap;
  }
  /* Among the composer's tools, it takes the room that the others leave. */
  :host([slot="composer-tools"]) {
    flex: 1 1 36px;
    max-width: max-content;
  }
  /* What does not fit wraps out of sight, and is still read out. */
  .opener:has(.status) {
    display: flex;
    flex-wrap: wrap;
    align-content: start;
    justify-content: start;
    height: 36px;
    padding-inline: 9px;
    overflow: clip;
  }
  .opener [part="goal-light"] {
    align-items: center;
    height: 100%;
  }
  .status,
  [part="goal-clock"] {
    font-size: max(13px, 0.85em);
    line-height: 1.4;
  }
  .status {
    color: var(--_text);
    font-weight: 500;
  }
  [part="goal-clock"] {
    font-variant-numeric: tabular-nums;
  }
  .active [part="goal-light"] {
    color: var(--_accent);
    animation: pulse 1s ease-in-out infinite alternate;
  }
  .paused [part="goal-light"] {
    color: light-dark(#b26a00, #f2b84b);
  }
  :is(.active, .paused) .icon {
    fill: color-mix(in srgb, currentColor 25%, transparent);
  }
  @keyframes pulse {
    to {
      opacity: 0.4;
    }
  }
  /* A part that stands outside a conversation has only the window to go by. */
  @media (width < 480px) {
    .opener [part="goal-clock"] {
      display: none;
    }
  }
  @container (width < 480px) {
    .opener [part="goal-clock"] {
      display: none;
    }
  }
`;

const panel = css`
  .head {
    display: flex;
    align-items: center;
    justify-content: space-between;
    padding-block: 10px 4px;
    padding-inline: 16px 10px;
  }
  h2 {
    margin: 0;
    font-size: 1em;
    font-weight: 600;
  }
  .scroller {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 12px;
    padding: 4px 16px 16px;
  }
  .objective,
  .reason {
    margin: 0;
    font-size: 0.9375em;
    line-height: 1.5;
    white-space: pre-wrap;
  }
  .reason {
    padding: 8px 12px;
    border-radius: calc(var(--_radius) * 0.75);
    background: var(--_hover);
    font-size: 0.875em;
  }
  dl {
    display: flex;
    flex-wrap: wrap;
    gap: 4px 24px;
    margin: 0;
  }
  dd {
    margin: 0;
    font-size: 0.875em;
    font-variant-numeric: tabular-nums;
  }
  label {
    display: block;
    margin-bottom: 4px;
    font-size: 0.875em;
    font-weight: 500;
  }
  textarea {
    resize: none;
  }
  #hint {
    margin-top: 6px;
  }
  .fault {
    color: var(--_danger);
  }
  .foot:not(:has(> :not([hidden]))) {
    display: none;
  }
  [aria-disabled="true"] {
    opacity: 0.6;
    cursor: default;
  }
`;

export const styles: CSSResult[] = [fieldStyles, panelStyles, opener, panel];
