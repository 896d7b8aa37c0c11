import { css, type CSSResultGroup } from "lit";
import { codeStyles } from "./code.styles.js";
import { mathStyles } from "./math.styles.js";

// The default colours are worked out from the text's own, so they suit a light page and a dark one alike.
const textStyles = css`
  :host {
    display: block;
    min-width: 0;
    color: var(--assistant-text, inherit);
    --_accent: var(--assistant-accent, oklch(from currentColor calc(0.47 + l * 0.32) 0.17 264));
    --_muted: var(--assistant-muted, color-mix(in srgb, currentColor 70%, transparent));
    --_border: var(--assistant-border, color-mix(in srgb, currentColor 15%, transparent));
    --_surface: var(--assistant-surface, color-mix(in srgb, currentColor 5%, transparent));
    --_radius: min(var(--assistant-radius, 10px), 14px);
    --_font-mono: var(--assistant-font-mono, ui-monospace, SFMono-Regular, Menlo, Consolas, monospace);
  }
  :host([hidden]) {
    display: none;
  }
  :host > * {
    font-size: max(1em, 13px);
    line-height: var(--assistant-line-height, 1.6);
    overflow-wrap: break-word;
    white-space: normal;
  }
  /* A model means its single line breaks, as in an address or a poem. */
  p,
  li {
    white-space: pre-line;
  }
  .rest {
    white-space: pre-wrap;
  }
  :focus-visible {
    outline: 2px solid var(--_accent);
    outline-offset: -2px;
  }
  a:focus-visible {
    outline-offset: 2px;
  }

  /* Without this, each frame's painting visits every box of a long text. */
  .group,
  .lines,
  .long > tbody {
    contain: layout paint;
  }
  /* A block that is its own stacking context is painted from the cache while a later one grows. */
  :is([part="markdown"], .group) > :not(slot) {
    isolation: isolate;
  }

  /* Only top margins, so a block never moves when another follows it. */
  :where(p, ul, ol, blockquote, details, slot, [part="code-block"], [part="table"]) {
    margin: 0.85em 0 0;
  }
  :where(h1, h2, h3, h4, h5, h6) {
    margin: 1.4em 0 0;
    font-size: 1em;
    font-weight: 650;
    line-height: 1.3;
  }
  h1 {
    font-size: 1.5em;
  }
  h2 {
    font-size: 1.25em;
  }
  h3 {
    font-size: 1.1em;
  }
  :where(h1, h2, h3, h4, h5, h6) + :where(p, ul, ol) {
    margin-top: 0.5em;
  }
  :is([part="markdown"], blockquote, slot) > :first-child,
  li > p:first-child {
    margin-top: 0;
  }
  strong {
    font-weight: 650;
  }
  hr {
    margin: 1.5em 0;
    border: 0;
    border-top: 1px solid var(--_border);
  }
  a {
    color: var(--_accent);
    text-decoration: underline;
    text-decoration-thickness: 1px;
    text-underline-offset: 0.18em;
  }
  blockquote {
    padding-inline-start: 1em;
    border-inline-start: 3px solid var(--_border);
  }

  /* Items carry the indent, since each has its own direction. */
  ul,
  ol {
    padding: 0;
  }
  li {
    margin-block-start: 0.3em;
    margin-inline-start: calc(0.6em + var(--_digits, 2) * 1ch);
  }
  li:has(> p) {
    margin-block-start: 0.7em;
  }
  ul > li:first-child,
  ol > li:first-child {
    margin-block-start: 0;
  }
  li > :is(ul, ol) {
    margin-top: 0.3em;
    --_digits: 2;
  }
  ul .task {
    list-style: none;
  }
  input {
    box-sizing: border-box;
    width: 1em;
    height: 1em;
    margin: 0;
    border: 1.5px solid var(--_muted);
    border-radius: 0.25em;
    color: inherit;
    font: inherit;
    vertical-align: -0.15em;
    appearance: none;
  }
  ul input {
    margin-inline: -1.5em 0.2em;
  }
  input:checked::before {
    content: "";
    display: block;
    height: 100%;
    background: var(--_accent);
    clip-path: polygon(12% 54%, 24% 42%, 41% 59%, 77% 19%, 90% 31%, 41% 84%);
    forced-color-adjust: none;
  }

  [part="table"] {
    overflow-x: auto;
    border: 1px solid var(--_border);
    border-radius: var(--_radius);
  }
  table {
    width: 100%;
    border-spacing: 0;
    color: inherit;
    font: inherit;
    font-size: 0.93em;
    font-variant-numeric: tabular-nums;
  }
  th,
  td {
    padding: 0.45em 0.85em;
    vertical-align: top;
    word-break: keep-all;
  }
  .prose {
    word-break: normal;
  }
  table:not(.long) .prose {
    min-width: 10em;
  }
  th {
    background: var(--_surface);
    font-weight: 600;
  }
  /* By the table's direction, since a cell's own would take a number away from its heading. */
  tr > :not([align]) {
    text-align: left;
  }
  tr:dir(rtl) > :not([align]) {
    text-align: right;
  }
  td {
    border-top: 1px solid var(--_border);
  }
  .long,
  .long > * {
    display: block;
  }
  .long tr {
    display: grid;
    grid-template-columns: var(--_columns);
  }

  details {
    padding: 0.5em 0.9em;
    border: 1px solid var(--_border);
    border-radius: var(--_radius);
  }
  summary {
    font-weight: 550;
    cursor: pointer;
  }
  img {
    max-width: 100%;
    border-radius: var(--_radius);
    vertical-align: middle;
  }
  slot {
    display: block;
  }
  .failed::before {
    content: attr(data-failure);
    color: var(--_muted);
    font-size: 0.85em;
  }

  button {
    display: inline-flex;
    align-items: center;
    gap: 0.4em;
    border: 0;
    background: none;
    color: inherit;
    font: inherit;
    cursor: pointer;
  }
  .icon {
    display: block;
    width: 1.2em;
    height: 1.2em;
    fill: none;
    stroke: currentColor;
    stroke-width: 1.7;
    stroke-linecap: round;
    stroke-linejoin: round;
  }
  [part="image-consent"],
  [part="source"] {
    box-sizing: border-box;
    max-width: 100%;
    padding: 0.3em 0.7em;
    border: 1px solid var(--_border);
    border-radius: var(--_radius);
    font-size: 0.87em;
  }
  [part="image-consent"] {
    flex-wrap: wrap;
    row-gap: 0;
    text-align: start;
    overflow-wrap: anywhere;
  }
  button:hover,
  a[part="source"]:hover {
    background: var(--_surface);
  }
  .alt:empty,
  .host:empty {
    display: none;
  }
  .alt ~ span,
  .number,
  .host {
    color: var(--_muted);
  }
  [part="sources"] {
    display: flex;
    flex-wrap: wrap;
    gap: 0.4em;
  }
  [part="sources"] li {
    display: block;
    max-width: min(100%, 22em);
    margin: 0;
  }
  [part="source"] {
    display: flex;
    gap: 0.5em;
    color: inherit;
    text-decoration: none;
    white-space: nowrap;
  }
  .name,
  .host {
    overflow: hidden;
    text-overflow: ellipsis;
  }
  .host {
    flex: none;
    max-width: 11em;
  }
`;

export const styles: CSSResultGroup = [textStyles, codeStyles, mathStyles];
