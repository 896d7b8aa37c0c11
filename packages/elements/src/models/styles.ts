import { css, type CSSResult } from "lit";
import { fieldStyles } from "../shared/fields.styles.js";
import { panelStyles } from "../shared/panel.styles.js";
import { baseStyles, buttonStyles } from "../shared/theme.js";

const opener = css`
  :host {
    display: inline-flex;
    max-width: 100%;
    min-width: 0;
  }
  .opener {
    gap: 4px;
    min-width: 0;
    padding-inline: 10px 8px;
    border-color: transparent;
  }
  .name {
    overflow: hidden;
    font-size: max(13px, 0.875em);
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  .effort {
    color: var(--_muted);
    font-weight: 400;
  }
  .opener .icon {
    color: var(--_muted);
    font-size: 0.8em;
    rotate: 90deg;
  }
  .icon-button {
    min-width: 36px;
    min-height: 36px;
    border-radius: calc(var(--_radius) * 1.5);
  }
`;

const panel = css`
  .search {
    padding: 12px 12px 4px;
  }
  fieldset {
    min-width: 0;
    margin: 0;
    padding: 0 16px 14px;
    border: 0;
  }
  legend {
    padding: 12px 0 6px;
    color: var(--_muted);
    font-size: 0.8125em;
    font-weight: 500;
    line-height: 1.3;
  }
`;

const choices = css`
  /* A radio button covers its label unseen, and the label shows its state. */
  [type="radio"] {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
    margin: 0;
    border-radius: inherit;
    outline-offset: -2px;
    appearance: none;
    cursor: pointer;
  }
  .models {
    padding-bottom: 2px;
  }
  .models:has(+ slot) {
    padding-bottom: 8px;
  }
  .models > .button {
    margin-block: 8px;
  }
  .model {
    position: relative;
    display: flex;
    align-items: center;
    justify-content: space-between;
    gap: 12px;
    margin-inline: -10px;
    padding: 8px 10px;
    border-radius: calc(var(--_radius) * 0.85);
    font-size: 0.9375em;
    line-height: 1.4;
  }
  .model:hover {
    background: var(--_hover);
  }
  .model .note {
    font-size: 0.87em;
  }
  .model bdi.note {
    margin-inline: 4px;
  }
  .description {
    display: block;
  }
  .model .icon {
    color: var(--_accent);
    stroke-width: 2.2;
  }
  .model:not(:has(:checked)) .icon {
    visibility: hidden;
  }
  .efforts {
    padding-bottom: 2px;
  }
  .efforts:has(+ slot) {
    padding-bottom: 14px;
  }
  .efforts div {
    display: flex;
    flex-wrap: wrap;
    padding: 3px;
    border-radius: calc(var(--_radius) * 0.9);
    background: var(--_hover);
  }
  .efforts label {
    position: relative;
    flex: auto;
    padding: 5px 8px;
    border-radius: calc(var(--_radius) * 0.7);
    font-size: 0.85em;
    text-align: center;
  }
  .efforts label:has(:checked) {
    background: var(--_accent);
    color: var(--_on-accent);
  }
  .efforts :focus-visible {
    outline-offset: 1px;
  }
  @media (forced-colors: active) {
    .efforts label:has(:checked) {
      border: 2px solid Highlight;
    }
  }
`;

const settings = css`
  .setting {
    display: grid;
    grid-template-columns: minmax(min(30%, 8em), 1fr) minmax(0, auto);
    align-items: center;
    gap: 2px 12px;
    padding-block: 5px;
    font-size: 0.9375em;
    line-height: 1.4;
  }
  .setting > :is(.note, .wide) {
    grid-column: 1 / -1;
  }
  .setting > :is(.select, [type="number"]) {
    width: 140px;
  }
  .wide {
    margin-block: 4px 2px;
  }
  textarea {
    resize: vertical;
  }
  .value {
    color: var(--_muted);
    white-space: pre-wrap;
  }
  [role="switch"] {
    display: flex;
    width: 40px;
    height: 24px;
    margin: 0;
    padding: 2px;
    border: 1px solid var(--_muted);
    border-radius: 12px;
    color: var(--_muted);
    appearance: none;
    cursor: pointer;
  }
  [role="switch"]::before {
    content: "";
    border: 9px solid;
    border-radius: 50%;
    transition: margin 0.12s;
  }
  [role="switch"]:checked {
    border-color: var(--_accent);
    background: var(--_accent);
    color: var(--_on-accent);
  }
  [role="switch"]:checked::before {
    margin-inline-start: 16px;
  }
`;

export const styles: CSSResult[] = [
  baseStyles,
  buttonStyles,
  fieldStyles,
  opener,
  panelStyles,
  panel,
  choices,
  settings,
];
