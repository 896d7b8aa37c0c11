import { html, type TemplateResult } from "lit";

// Each icon is the outline of one path on a 24 by 24 grid. What a page does not import, it does not load.
export const arrowUpIcon = "M12 19V5M6 11l6-6 6 6";
export const arrowDownIcon = "M12 5v14M6 13l6 6 6-6";
export const stopIcon = "M8 8h8v8H8z";
export const checkIcon = "M5 12.5l4.5 4.5L19 7.5";
export const closeIcon = "M6.5 6.5l11 11M17.5 6.5l-11 11";
export const chevronRightIcon = "M9.5 6l6 6-6 6";
export const copyIcon =
  "M11 9h7a2 2 0 0 1 2 2v7a2 2 0 0 1-2 2h-7a2 2 0 0 1-2-2v-7a2 2 0 0 1 2-2zM15 9V6a2 2 0 0 0-2-2H6a2 2 0 0 0-2 2v7a2 2 0 0 0 2 2h3";
export const editIcon = "M4.5 19.5l1-4.5L16 4.5a2.4 2.4 0 0 1 3.5 3.5L9 18.5zM14.5 6.5l3 3";
export const retryIcon = "M19 13.5A7.2 7.2 0 1 1 17.5 7.3L19.5 9.5M19.5 4.5v5h-5";
export const alertIcon = "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM12 7.5v5.5M12 16.4v.1";
export const clockIcon = "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM12 7.5V12l3 2";
export const paperclipIcon =
  "M17.5 8v7.5a5.5 5.5 0 0 1-11 0V6.7a3.7 3.7 0 0 1 7.4 0v8.6a1.85 1.85 0 0 1-3.7 0V8";
export const imageIcon =
  "M6 4h12a2 2 0 0 1 2 2v12a2 2 0 0 1-2 2H6a2 2 0 0 1-2-2V6a2 2 0 0 1 2-2zM4 16l5-5 9 9M15 9v.1";

const SVG = "http://www.w3.org/2000/svg";

/** A decorative icon as a new DOM node, for code that does not render through Lit. */
export function createIcon(outline: string): SVGSVGElement {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("class", "icon");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", outline);
  return svg;
}

/** A decorative icon for a Lit template. */
export function icon(outline: string): TemplateResult {
  return html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=${outline} /></svg>`;
}
