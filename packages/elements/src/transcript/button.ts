import { html, type TemplateResult } from "lit";

export function button(label: string, act: () => unknown): TemplateResult {
  return html`<button class="button" @click=${act}>${label}</button>`;
}
