import { html, nothing, type TemplateResult } from "lit";
import type { OlderPage } from "../../../transport/src/store/retained.js";
import { button } from "./button.js";
import type { View } from "./view.js";

/** The row above the first loaded turn. Its button stays while it loads, and so keeps the focus. */
export function renderOlder(page: OlderPage | undefined, { conversation, strings }: View): TemplateResult {
  const label = page?.state === "loading" ? strings.loadingOlder : strings.loadOlder;
  return html`<div class="older" part="older">
    ${page?.state === "failed" ? html`<p role="alert">${strings.olderFailed}</p>` : nothing}
    ${button(label, () => conversation.loadOlder())}
  </div>`;
}
