import { css, type CSSResult } from "lit";

export const codeStyles: CSSResult = css`
  code {
    font-family: var(--_font-mono);
    font-size: 0.875em;
  }
  [part="inline-code"] {
    padding: 0.12em 0.35em;
    border-radius: 0.35em;
    background: color-mix(in srgb, currentColor 8%, transparent);
  }
  [part="code-block"] {
    border: 1px solid var(--_border);
    border-radius: var(--_radius);
    background: var(--_surface);
    overflow: hidden;
  }
  [part="code-header"] {
    display: flex;
    align-items: center;
    justify-content: space-between;
    padding: 0.35em 0.45em 0 1.25em;
    color: var(--_muted);
    font-size: max(0.8em, 12px);
    -webkit-user-select: none;
    user-select: none;
  }
  [part="code-language"] {
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  [part="code-copy"] {
    flex: none;
    min-height: 28px;
    padding: 0 0.6em;
    border-radius: 0.5em;
  }
  [part="code-copy"]:not(.copied) > :nth-child(2),
  .copied > :first-child {
    display: none;
  }
  pre {
    margin: 0;
    padding: 0.3em 1em 0.85em;
    overflow-x: auto;
    font: inherit;
    tab-size: 4;
  }
  pre > code,
  .lines,
  .line {
    display: block;
  }
  .lines {
    width: max-content;
    min-width: 100%;
  }

  /* Each colour takes its lightness from the text around it. */
  pre {
    --_keyword: oklch(from currentColor calc(0.45 + l * 0.37) 0.15 310);
    --_string: oklch(from currentColor calc(0.44 + l * 0.38) 0.12 150);
    --_number: oklch(from currentColor calc(0.47 + l * 0.36) 0.13 50);
    --_title: oklch(from currentColor calc(0.45 + l * 0.37) 0.13 255);
    --_removed: oklch(from currentColor calc(0.42 + l * 0.38) 0.16 25);
  }
  .hljs-keyword,
  .hljs-name,
  .hljs-selector-tag,
  .hljs-meta {
    color: var(--_keyword);
  }
  .hljs-string,
  .hljs-regexp,
  .hljs-addition {
    color: var(--_string);
  }
  .hljs-number,
  .hljs-literal,
  .hljs-built_in,
  .hljs-type,
  .hljs-symbol,
  .hljs-variable {
    color: var(--_number);
  }
  .hljs-title,
  .hljs-attr,
  .hljs-attribute,
  .hljs-section,
  .hljs-selector-class,
  .hljs-selector-id {
    color: var(--_title);
  }
  .hljs-deletion {
    color: var(--_removed);
  }
  .hljs-comment {
    color: var(--_muted);
    font-style: italic;
  }
`;
