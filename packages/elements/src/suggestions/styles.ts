import { css, type CSSResult } from "lit";
import { baseStyles, buttonStyles } from "../shared/theme.js";

const row = css`
  .row {
    display: flex;
    flex-wrap: wrap;
    gap: 8px;
    max-width: var(--_width);
    margin-inline: auto;
    padding: 4px var(--_gutter) 12px;
    animation: appear 0.25s ease-out;
  }
  .starters {
    justify-content: center;
  }
  .button {
    flex: 0 1 auto;
    min-height: 36px;
    padding: 7px 14px;
    font-size: 0.875em;
    font-weight: 400;
    line-height: 1.35;
    text-align: start;
    overflow-wrap: anywhere;
  }
  @keyframes appear {
    from {
      opacity: 0;
    }
  }
`;

export const styles: CSSResult[] = [baseStyles, buttonStyles, row];
