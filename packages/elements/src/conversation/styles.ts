import { css, type CSSResultGroup } from "lit";
import { baseStyles, buttonStyles } from "../shared/theme.js";

const frame = css`
  /* It fills a parent that has a height, and else takes this size, whatever it holds. */
  :host {
    height: 100%;
    min-width: 0;
    min-height: 0;
    contain: size;
    contain-intrinsic-size: 420px min(640px, 100dvh);
  }
  .frame {
    display: flex;
    flex-direction: column;
    height: 100%;
    border-radius: inherit;
    background: var(--_background);
    container-type: size;
  }
  assistant-transcript,
  ::slotted(assistant-transcript) {
    flex: 1;
    min-height: 0;
  }
  .welcome {
    margin: 0;
    font-size: 1.625em;
    font-weight: 500;
    letter-spacing: -0.015em;
    line-height: 1.25;
    text-align: center;
  }
`;

const status = css`
  .status {
    flex: none;
    width: 100%;
    max-width: var(--_width);
    max-height: 45%;
    margin-inline: auto;
    padding-inline: var(--_gutter);
    overflow-y: auto;
  }
  .notice {
    --_tone: var(--_danger);
    display: flex;
    align-items: center;
    gap: 10px;
    margin-bottom: 8px;
    padding: 9px 10px 9px 14px;
    border: 1px solid color-mix(in srgb, var(--_tone) 22%, transparent);
    border-radius: calc(var(--_radius) * 1.25);
    background: color-mix(in srgb, var(--_tone) 6%, transparent);
    font-size: 0.875em;
    line-height: 1.45;
  }
  .offline {
    --_tone: var(--_muted);
  }
  .notice .icon {
    color: var(--_tone);
    font-size: 1.15em;
  }
  .notice p {
    flex: 1;
    margin: 0;
    overflow-wrap: anywhere;
  }
  strong {
    display: block;
    font-weight: 600;
  }
  strong + span {
    color: var(--_muted);
  }
  .button {
    background: var(--_background);
  }
`;

export const styles: CSSResultGroup = [baseStyles, buttonStyles, frame, status];
