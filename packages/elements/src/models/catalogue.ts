// The panel's models, and the levels of effort.
import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import type { ModelOption } from "../../../transport/src/protocol/settings.js";
import { isSameModel } from "../../../transport/src/store/models-catalogue.js";
import type { ModelChooser, RetainedModels } from "../../../transport/src/store/models.js";
import { checkIcon, icon } from "../shared/icons.js";
import { fill } from "../shared/strings.js";
import type { Words } from "../shared/words.js";
import type { ModelsStrings } from "./strings.js";

export interface Panel {
  chooser: ModelChooser;
  held: RetainedModels;
  words: Words<ModelsStrings>;
}

export function renderSearch({ chooser: { search }, held, words }: Panel): TemplateResult | typeof nothing {
  if (search === null) return nothing;
  return html`<div class="search">
    <input
      class="field"
      part="models-search"
      type="search"
      autocomplete="off"
      aria-label=${words.value.modelsSearch}
      placeholder=${words.value.modelsSearch}
      .value=${live(search)}
      @input=${(event: Event) => held.search((event.target as HTMLInputElement).value)}
    />
  </div>`;
}

export function renderModels(panel: Panel): TemplateResult {
  const { chooser, held, words } = panel;
  const { catalogue, matches } = chooser;
  const offered = catalogue.state === "ready" ? catalogue.models : [];
  const namesProviders = offered.some(({ provider }) => provider !== offered[0]?.provider);
  function retry(event: Event): void {
    // The button goes while the list loads.
    (event.target as Element).closest("dialog")?.focus();
    void held.reload();
  }
  return html`<fieldset class="models">
    <legend>${words.value.model}</legend>
    <p class="note" role="status">${noticeOf(panel)}</p>
    ${catalogue.state === "failed" ? html`<button type="button" class="button" @click=${retry}>${words.value.tryAgain}</button>` : nothing}
    ${matches.map((option) => renderModel(option, namesProviders, panel))}
  </fieldset>`;
}

function noticeOf({ chooser: { catalogue, matches, saved }, words }: Panel): string {
  if (catalogue.state === "failed") return `${words.value.modelsFailed} ${words.problem(catalogue.problem)}`;
  if (catalogue.state !== "ready") return words.value.modelsLoading;
  if (matches.length === 0) return words.value.modelsNone;
  return saved && !saved.option ? fill(words.value.modelWithdrawn, { name: saved.model }) : "";
}

function renderModel(option: ModelOption, namesProvider: boolean, { chooser, held }: Panel): TemplateResult {
  const { provider, model, label = model, description } = option;
  const selected = isSameModel(option, chooser.selection);
  return html`<label class="model" part="model ${selected ? "model-selected" : ""}">
    <input type="radio" name="model" .checked=${live(selected)} @change=${() => held.pick(option)} />
    <span>
      <bdi>${label}</bdi> ${namesProvider ? html`<bdi class="note">${provider}</bdi>` : nothing}
      ${description ? html`<span class="note description"><bdi>${description}</bdi></span>` : nothing}
    </span>
    ${icon(checkIcon)}
  </label>`;
}

export function renderEfforts({ chooser, held, words }: Panel): TemplateResult | typeof nothing {
  const { catalogue } = chooser;
  // Also for a model that takes none, or the list would jump under the pointer at each pick.
  if (catalogue.state !== "ready" || !catalogue.models.some(({ efforts }) => efforts?.length)) return nothing;
  return html`<fieldset class="efforts" part="model-effort">
    <legend>${words.value.effort}</legend>
    <div>
      ${[undefined, ...chooser.efforts].map(
        (effort) =>
          html`<label>
            <input
              type="radio"
              name="effort"
              .checked=${live(effort === chooser.selection?.effort)}
              @change=${() => held.setEffort(effort)}
            />
            ${effort ? nameOfEffort(effort, words.value) : words.value.effortDefault}
          </label>`,
      )}
    </div>
  </fieldset>`;
}

export function nameOfEffort(effort: string, words: ModelsStrings): string {
  return words[`effort_${effort}` as keyof ModelsStrings] ?? effort;
}
