import { css, type CSSResult } from "lit";

export const trayStyles: CSSResult = css`
  :host {
    position: relative;
  }
  .files {
    gap: 12px;
    /* Room for the buttons that stand out of the corners, and for their focus rings. */
    padding-block: 10px 6px;
    padding-inline: 4px 12px;
    overflow-x: auto;
    scroll-padding-inline: 12px;
    scrollbar-width: thin;
  }
  .chip {
    padding-inline-end: 18px;
  }
  .remove {
    position: absolute;
    inset-block-start: -7px;
    inset-inline-end: -7px;
    display: grid;
    place-items: center;
    width: 24px;
    height: 24px;
    padding: 0;
    border: 2px solid var(--_background);
    border-radius: 50%;
    outline-offset: 0;
    background: var(--_text);
    color: var(--_background);
    font-size: 12px;
    cursor: pointer;
  }
  .remove .icon {
    stroke-width: 2.6;
  }
  .progress {
    position: absolute;
    inset-block-start: calc(50% - 14px);
    inset-inline-start: 14px;
    width: 28px;
    height: 28px;
    rotate: -90deg;
    fill: none;
    stroke: var(--_accent);
    stroke-width: 2.5;
    stroke-linecap: round;
    pointer-events: none;
  }
  .image ~ .progress {
    border-radius: 50%;
    background: var(--_background);
  }
  .progress :first-child {
    opacity: 0.25;
  }
  .progress :last-child {
    transition: stroke-dasharray 0.2s;
  }
  [data-state="cancelled"] .badge {
    color: var(--_muted);
  }
  [data-state="failed"] :is(.badge, .note) {
    color: var(--_danger);
  }
  [data-state="failed"] .tile {
    border-color: color-mix(in srgb, var(--_danger) 50%, transparent);
  }
  .problems {
    display: flex;
    align-items: flex-start;
    gap: 8px;
    padding-inline-start: 8px;
    font-size: max(13px, 0.85em);
    line-height: 20px;
  }
  .problems > .icon {
    height: 30px;
    color: var(--_danger);
  }
  .problems > div {
    flex: 1;
    min-width: 0;
    padding-block: 3px;
  }
  .problems p {
    margin: 0;
    padding-block: 2px;
    overflow-wrap: anywhere;
  }
  .problems bdi {
    margin-inline-end: 4px;
    color: var(--_danger);
    font-weight: 600;
  }
  .attach {
    margin: 4px;
    font-size: max(13px, 0.85em);
  }
  .drop-zone {
    flex-wrap: wrap;
    align-content: center;
    align-items: center;
    justify-content: center;
    gap: 10px;
    inset: auto;
    margin: 0;
    overflow: hidden;
    border: 2px dashed var(--_accent);
    border-radius: var(--_radius);
    background: color-mix(in srgb, var(--_background) 92%, transparent);
    color: var(--_accent);
    font-weight: 600;
    pointer-events: none;
  }
  .drop-zone:popover-open {
    display: flex;
  }
  @media (forced-colors: active) {
    .progress {
      stroke: CanvasText;
    }
  }
`;
