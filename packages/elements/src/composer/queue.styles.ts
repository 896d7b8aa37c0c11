import { css, type CSSResult } from "lit";

export const queueStyles: CSSResult = css`
  .queue {
    margin-inline: 22px;
    padding-block: 6px 4px;
    padding-inline: 14px 6px;
    border: 1px solid var(--_border);
    border-bottom: 0;
    border-radius: var(--_radius) var(--_radius) 0 0;
    background: color-mix(in srgb, var(--_surface) 60%, var(--_background));
    font-size: 0.875em;
  }
  .queue-head,
  li {
    display: flex;
    align-items: center;
  }
  .queue-head {
    gap: 6px;
    min-height: 30px;
    color: var(--_muted);
    font-size: 0.93em;
  }
  .queue span {
    flex: 1;
    overflow: hidden;
  }
  .queue-head span {
    line-height: 1.3;
  }
  li span {
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  ol {
    max-height: clamp(38px, 45cqh - 130px, 140px);
    margin: 0;
    padding: 0;
    overflow-y: auto;
    scrollbar-width: thin;
  }
  b {
    margin-inline-end: 8px;
    color: var(--_accent);
    font-size: 0.93em;
    font-weight: 600;
    white-space: nowrap;
  }
  li > .icon {
    margin-inline-end: 6px;
    color: var(--_muted);
  }
  li :focus-visible {
    outline-offset: -2px;
  }
`;
