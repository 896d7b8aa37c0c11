import { html, nothing, type TemplateResult } from "lit";
import { icon } from "../shared/icons.js";

// An inactive button is not `disabled`, which would drop the focus that it may have.

export function button(label: string, act: () => unknown, inactive = false): TemplateResult {
  return html`<button class="button" aria-disabled=${inactive || nothing} @click=${inactive ? nothing : act}>
    ${label}
  </button>`;
}

interface IconButton {
  part: string;
  label: string;
  outline: string;
  act: () => unknown;
  inactive?: boolean;
  pressed?: boolean;
}

export function iconButton({ part, label, outline, act, inactive, pressed }: IconButton): TemplateResult {
  return html`<button
    class="icon-button"
    part=${part}
    aria-label=${label}
    title=${label}
    aria-disabled=${inactive || nothing}
    aria-pressed=${pressed ?? nothing}
    @click=${inactive ? nothing : act}
  >
    ${icon(outline)}
  </button>`;
}
