import { css, type CSSResult } from "lit";

export const frameStyles: CSSResult = css`
  :host {
    height: 100%;
    min-width: 0;
    min-height: 0;
  }
  .list {
    --_row: 36px;
    --_corner: calc(var(--_radius) * 0.75);
    position: relative;
    display: flex;
    flex-direction: column;
    height: 100%;
    max-height: inherit;
    border-radius: inherit;
    background: var(--assistant-list-background, color-mix(in srgb, var(--_surface) 55%, var(--_background)));
  }
  .tools,
  .notices,
  .scroller,
  .menu {
    font-size: max(13px, 0.875em);
    line-height: 1.4;
  }
  .tools {
    display: grid;
    flex: none;
    grid-template-columns: minmax(0, 1fr);
    gap: 4px;
    padding: 10px 8px 6px;
  }
  .last {
    padding-block: 6px 8px;
    border-top: 1px solid var(--_border);
    color: var(--_muted);
  }
  .icon {
    font-size: 1.15em;
  }
  .row,
  .search {
    display: flex;
    align-items: center;
    gap: 10px;
    width: 100%;
    min-width: 0;
    min-height: var(--_row);
    padding: 0 10px;
    border: 0;
    border-radius: var(--_corner);
    background: none;
    color: inherit;
    font: inherit;
    text-align: start;
  }
  .row {
    outline-offset: -2px;
    cursor: pointer;
  }
  .row > span {
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  .row[aria-pressed="true"] {
    background: var(--_hover);
    color: var(--_text);
    font-weight: 500;
  }
  .new {
    font-weight: 500;
  }
  .new .icon {
    color: var(--_accent);
  }
  .search {
    color: var(--_muted);
    cursor: text;
  }
  .search:focus-within {
    outline: 2px solid var(--_accent);
    outline-offset: -2px;
    background: var(--_background);
  }
  input {
    width: 100%;
    min-width: 0;
    min-height: var(--_row);
    padding: 0;
    border: 0;
    background: none;
    color: var(--_text);
    font: inherit;
  }
  .search input {
    outline: 0;
  }
  ::placeholder {
    color: var(--_muted);
    opacity: 1;
  }
  ::-webkit-search-cancel-button {
    filter: grayscale(1);
  }
  .scroller {
    position: relative;
    flex: auto;
    min-height: 0;
    padding: 0 8px 8px;
    overflow-y: auto;
    overscroll-behavior: contain;
    scroll-padding-block: 36px 8px;
    scrollbar-color: color-mix(in srgb, var(--_muted) 40%, transparent) transparent;
    scrollbar-width: thin;
  }
  .caption {
    margin: 12px 10px 0;
    font-size: 1.1em;
    font-weight: 600;
  }
  .more {
    color: var(--_muted);
  }
  .more[aria-disabled="true"] {
    cursor: progress;
  }
  .empty {
    padding: 28px 14px;
    color: var(--_muted);
    text-align: center;
    text-wrap: balance;
  }
  /* Late, so that a quick load shows nothing. */
  .placeholder {
    padding: 8px 10px;
    animation: appear 0.3s 0.3s backwards;
  }
  .placeholder i {
    display: block;
    width: 82%;
    height: 12px;
    margin-top: 22px;
    border-radius: 6px;
    background: var(--_hover);
  }
  .placeholder i:nth-child(even) {
    width: 58%;
  }
  .notice {
    --_tone: var(--_muted);
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    justify-content: end;
    gap: 6px 10px;
    margin: 4px 8px;
    padding: 8px 10px;
    border: 1px solid color-mix(in srgb, var(--_tone) 22%, transparent);
    border-radius: var(--_corner);
    background: color-mix(in srgb, var(--_tone) 6%, transparent);
  }
  .failure {
    --_tone: var(--_danger);
  }
  .notice p {
    flex: auto;
    margin: 0;
    overflow-wrap: anywhere;
  }
  .notice strong {
    display: block;
    font-weight: 600;
  }
  .notice strong + span {
    color: var(--_muted);
  }
  .notice .button {
    background: var(--_background);
  }
  @keyframes appear {
    from {
      opacity: 0;
    }
  }
  @media (hover: hover) {
    .row:not(.link):hover,
    .search:not(:focus-within):hover {
      background: var(--_hover);
    }
  }
  /* Smaller text would make a phone zoom in. */
  @media (pointer: coarse) {
    .list {
      --_row: 44px;
    }
    .tools,
    .scroller,
    .menu {
      font-size: max(16px, 1em);
    }
  }
  @media (forced-colors: active) {
    .row[aria-pressed="true"],
    .search {
      border: 1px solid;
    }
  }
`;

export const rowStyles: CSSResult = css`
  .day {
    margin: 16px 10px 4px;
    color: var(--_muted);
    font-size: max(12px, 0.85em);
    font-weight: 500;
  }
  ul {
    margin: 0;
    padding: 0;
    list-style: none;
  }
  .item {
    position: relative;
    display: flex;
    align-items: center;
    margin-block: 1px;
    border-radius: var(--_corner);
  }
  .current {
    background: var(--_hover);
  }
  .link:has(.unread) {
    font-weight: 600;
  }
  .mark {
    flex: none;
    margin-inline-start: auto;
    border-radius: 50%;
  }
  .unread {
    margin-inline-end: 4px;
    border: 4px solid var(--_accent);
  }
  .working {
    width: 14px;
    height: 14px;
    margin-inline-end: 1px;
    border: 2px solid color-mix(in srgb, var(--_accent) 25%, transparent);
    border-top-color: var(--_accent);
    animation: spin 0.9s linear infinite;
  }
  .actions {
    position: absolute;
    inset-inline-end: 3px;
    outline-offset: -2px;
  }
  .actions .icon {
    stroke-width: 2.8;
  }
  .item .link {
    padding-inline-end: var(--_row);
  }
  .rename {
    padding: 0 10px;
    border-radius: inherit;
    outline: 2px solid var(--_accent);
    outline-offset: -2px;
    background: var(--_background);
  }
  @keyframes spin {
    to {
      rotate: 1turn;
    }
  }
  @media (hover: hover) {
    .item:not(.current):is(:hover, :has([aria-expanded="true"])) {
      background: color-mix(in srgb, var(--_text) 5%, transparent);
    }
    .item:not(:hover, :focus-within, :has([aria-expanded="true"])) {
      .link {
        padding-inline-end: 10px;
      }
      .actions {
        opacity: 0;
      }
    }
  }
  @media (forced-colors: active) {
    .current {
      outline: 2px solid Highlight;
      outline-offset: -2px;
    }
    .working {
      border-style: dotted;
    }
  }
`;
