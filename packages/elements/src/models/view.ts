import { html, nothing, type CSSResult, type TemplateResult } from "lit";
import { retainModels, type ModelChooser, type RetainedModels } from "../../../transport/src/store/models.js";
import { hasTouchKeyboard, isComposing, keepFromPage } from "../composer/keys.js";
import { Hold } from "../shared/hold.js";
import { chevronRightIcon, icon } from "../shared/icons.js";
import type { View } from "../shared/lazy-view.js";
import { keepPanelBeside } from "../shared/panel-placement.js";
import { fill } from "../shared/strings.js";
import { Watch } from "../shared/watch.js";
import { Words } from "../shared/words.js";
import { nameOfEffort, renderEfforts, renderModels, renderSearch, type Panel } from "./catalogue.js";
import type { AssistantModels } from "./models.js";
import { renderSettings } from "./settings.js";
import { modelsStrings, type ModelsStrings } from "./strings.js";
import { styles } from "./styles.js";

const slidersIcon =
  "M4 8h9M18 8h2M4 16h2M11 16h9M15.5 5.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5zM8.5 13.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5z";

export class ModelsView implements View {
  readonly styles: CSSResult[] = styles;
  readonly #host: AssistantModels;
  readonly #held: Hold<RetainedModels>;
  readonly #chooser: Watch<ModelChooser>;
  readonly #words: Words<ModelsStrings>;
  /** The hold that the panel is open for. It closes when that ends. */
  #openFor: RetainedModels | undefined;

  constructor(host: AssistantModels) {
    this.#host = host;
    this.#held = new Hold(host, retainModels);
    this.#chooser = new Watch(host, () => this.#held.value?.$chooser);
    this.#words = new Words(host, modelsStrings);
    host.addController({ hostUpdated: () => this.#showPanel(), hostDisconnected: () => this.#close() });
    host.addController(keepPanelBeside(host));
  }

  render(): TemplateResult | typeof nothing {
    const [chooser, held, words] = [this.#chooser.value, this.#held.value, this.#words];
    const hasModels = !!chooser && chooser.catalogue.state !== "absent";
    const hasSettings = !!chooser?.settings.length && this.#host.configurationMode !== "hidden";
    if (!chooser || !held || !(hasModels || hasSettings)) {
      this.#openFor = undefined;
      return nothing;
    }
    const { model, settings, modelsAndSettings } = words.value;
    const title = hasModels && hasSettings ? modelsAndSettings : hasModels ? model : settings;
    return html`${hasModels ? this.#modelButton(chooser) : this.#settingsButton()}
      <dialog
        part="models-panel"
        aria-label=${title}
        @close=${this.#onClosed}
        @mousedown=${this.#onPress}
        @keydown=${this.#onKeyDown}
        @keypress=${keepFromPage}
        @keyup=${keepFromPage}
      >
        ${this.#openFor === held ? this.#form({ chooser, held, words }, hasModels, hasSettings) : nothing}
      </dialog>`;
  }

  #modelButton({ saved }: ModelChooser): TemplateResult {
    const words = this.#words.value;
    const name = saved?.option?.label ?? saved?.model;
    const effort = saved?.effort ? nameOfEffort(saved.effort, words) : "";
    return html`<button
      class="button opener"
      part="models-button"
      aria-haspopup="dialog"
      aria-label=${name ? fill(words.modelNamed, { name: `${name} ${effort}`.trim() }) : nothing}
      @click=${this.#open}
    >
      <span class="name" dir="auto">${name ?? words.model} <bdi class="effort">${effort}</bdi></span>
      ${icon(chevronRightIcon)}
    </button>`;
  }

  #settingsButton(): TemplateResult {
    const { settings } = this.#words.value;
    return html`<button
      class="icon-button"
      part="models-button"
      aria-haspopup="dialog"
      aria-label=${settings}
      title=${settings}
      @click=${this.#open}
    >
      ${icon(slidersIcon)}
    </button>`;
  }

  #form(panel: Panel, hasModels: boolean, hasSettings: boolean): TemplateResult {
    const { saving, settings } = panel.chooser;
    const words = this.#words.value;
    const editable = hasSettings && this.#host.configurationMode !== "readonly";
    const canApply = hasModels || (editable && settings.some(({ readOnly }) => !readOnly));
    const busy = saving.state === "saving";
    return html`<form @submit=${this.#onSubmit}>
      ${renderSearch(panel)}
      <div class="scroller" tabindex=${canApply ? nothing : 0}>
        ${hasModels ? renderModels(panel) : nothing} ${renderEfforts(panel)}
        ${hasSettings ? renderSettings(panel, editable) : nothing}
        <slot name="models-note"></slot>
      </div>
      <p class="note problem" role="alert">
        ${saving.state === "failed" ? this.#words.problem(saving.problem) : nothing}
      </p>
      <div class="foot">
        <button type="button" class="button" @click=${this.#close}>
          ${canApply ? words.modelsCancel : words.modelsClose}
        </button>
        <button class="button primary" part="models-apply" ?hidden=${!canApply} aria-disabled=${busy}>
          ${busy ? words.modelsSaving : words.modelsApply}
        </button>
      </div>
    </form>`;
  }

  get #panel(): HTMLDialogElement | null {
    return this.#host.renderRoot.querySelector("dialog");
  }

  readonly #open = (): void => {
    this.#openFor = this.#held.value;
    this.#openFor?.reset();
    void this.#openFor?.reload();
    this.#host.requestUpdate();
  };

  readonly #close = (): void => {
    this.#openFor = undefined;
    this.#panel?.close();
    this.#host.requestUpdate();
  };

  /** The event comes a task after the closing, and by then the panel may be open again. */
  readonly #onClosed = (): void => {
    if (!this.#panel?.open) this.#close();
  };

  #showPanel(): void {
    const panel = this.#panel;
    const wanted = !!this.#openFor && this.#openFor === this.#held.value;
    if (!panel || panel.open === wanted) return;
    if (!wanted) return panel.close();
    panel.showModal();
    this.#focusFirst();
  }

  #focusFirst(): void {
    const find = (selector: string): HTMLElement | null | undefined => this.#panel?.querySelector(selector);
    // On a phone, a focused search field would raise the keyboard over the list.
    const search = hasTouchKeyboard() ? null : find("[type=search]");
    (search ?? find("[name=model]:checked"))?.focus();
  }

  /** A stray press beside the panel does not throw a draft away. */
  readonly #onPress = (event: MouseEvent): void => {
    if (event.target !== event.currentTarget) return;
    event.preventDefault();
    if (!this.#chooser.value?.changed) this.#close();
  };

  readonly #onKeyDown = (event: KeyboardEvent): void => {
    // Escape too, which would also close a launcher or a dialog around it.
    event.stopPropagation();
    if (event.key === "Escape" && !isComposing(event)) {
      event.preventDefault();
      return this.#close();
    }
    const box = event.target as HTMLInputElement;
    if (event.key === "Enter" && box.localName === "input" && isComposing(event))
      return event.preventDefault();
    if (box.type !== "search" || isComposing(event) || !["Enter", "ArrowDown"].includes(event.key)) return;
    event.preventDefault();
    const list = [...this.#host.renderRoot.querySelectorAll<HTMLInputElement>("[name=model]")];
    const radio = list.find(({ checked }) => checked) ?? list[0];
    radio?.click();
    radio?.focus();
  };

  readonly #onSubmit = async (event: Event): Promise<void> => {
    event.preventDefault();
    if (await this.#held.value?.apply()) this.#close();
  };
}
