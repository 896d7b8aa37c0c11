import { css, type CSSResult } from "lit";

export const tileStyles: CSSResult = css`
  .files {
    --_image: 56px;
    display: flex;
    gap: 8px;
    margin: 0;
    padding: 0;
    list-style: none;
  }
  .file {
    position: relative;
    display: flex;
    flex: none;
    max-width: 100%;
    border-radius: var(--_radius);
    background: var(--_background);
  }
  .tile {
    position: relative;
    display: flex;
    align-items: center;
    min-width: 0;
    padding: 0;
    overflow: hidden;
    border: 1px solid var(--_border);
    border-radius: inherit;
    background: none;
    color: inherit;
    font: inherit;
    text-align: start;
    cursor: pointer;
    transition: background-color 0.12s;
  }
  .tile[aria-disabled] {
    cursor: default;
  }
  .chip {
    gap: 10px;
    width: 208px;
    min-height: 56px;
    padding-inline: 7px 12px;
  }
  .chip:hover:not([aria-disabled]) {
    background: var(--_hover);
  }
  .badge {
    display: grid;
    flex: none;
    place-items: center;
    width: 40px;
    height: 40px;
    border-radius: calc(var(--_radius) * 0.6);
    background: color-mix(in srgb, currentColor 13%, transparent);
    color: var(--_accent);
    font-size: 20px;
  }
  .label {
    display: grid;
    justify-items: start;
    min-width: 0;
    line-height: 1.35;
  }
  .name,
  .note {
    max-width: 100%;
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  .name {
    font-size: max(13px, 0.85em);
    font-weight: 600;
  }
  .note {
    color: var(--_muted);
    font-size: max(12px, 0.78em);
  }
  .image {
    justify-content: center;
    width: var(--_image);
    height: var(--_image);
    background: var(--_surface);
    color: var(--_muted);
    font-size: 20px;
  }
  .image canvas {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
    object-fit: cover;
  }
  .painted + .icon {
    visibility: hidden;
  }
`;
