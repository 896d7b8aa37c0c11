// The panel's settings: a control for each declared field, or its value as text.
import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import type { Json } from "../../../transport/src/protocol/json.js";
import type { SettingField } from "../../../transport/src/protocol/settings.js";
import { chevronRightIcon, icon } from "../shared/icons.js";
import type { Panel } from "./catalogue.js";

/** Text that may be longer than this gets several lines. */
const LINE_LENGTH = 200;

export function renderSettings(panel: Panel, editable: boolean): TemplateResult {
  return html`<fieldset class="settings">
    <legend>${panel.words.value.settings}</legend>
    ${panel.chooser.settings.map((field, at) => {
      const { name, title = name, description, readOnly } = field;
      const id = `setting-${at}`;
      const value = panel.chooser.configuration[name] ?? null;
      return html`<div class="setting" part="setting">
        ${
          editable && !readOnly
            ? html`<label for=${id}><bdi>${title}</bdi></label
                >${renderControl(field, id, value, panel)}`
            : html`<span><bdi>${title}</bdi></span> <bdi class="value">${textOf(value, panel)}</bdi>`
        }
        <p id="${id}-note" class="note" ?hidden=${!description}><bdi>${description}</bdi></p>
      </div>`;
    })}
  </fieldset>`;
}

function textOf(value: Json, { words }: Panel): string {
  if (value === null) return words.value.settingUnset;
  if (typeof value === "boolean") return value ? words.value.settingOn : words.value.settingOff;
  return typeof value === "number"
    ? value.toLocaleString(words.locale, { maximumFractionDigits: 20 })
    : (value as string);
}

function renderControl(field: SettingField, id: string, value: Json, panel: Panel): TemplateResult {
  const { name, type, enum: options, minimum, maximum, maxLength } = field;
  const set =
    <Control>(read: (control: Control) => Json) =>
    (event: Event) =>
      panel.held.setSetting(name, read(event.target as Control));
  if (type === "boolean") {
    return html`<input
      id=${id}
      type="checkbox"
      role="switch"
      aria-describedby="${id}-note"
      .checked=${live(value === true)}
      @change=${set(({ checked }: HTMLInputElement) => checked)}
    />`;
  }
  if (options) {
    const all = options.includes(value as string) ? options : [null, ...options];
    return html`<span class="select">
      <select
        id=${id}
        class="field"
        aria-describedby="${id}-note"
        @change=${set(({ selectedIndex }: HTMLSelectElement) => all[selectedIndex] ?? null)}
      >
        ${all.map((option) => html`<option .selected=${live(option === value)}>${textOf(option, panel)}</option>`)}
      </select>
      ${icon(chevronRightIcon)}
    </span>`;
  }
  if (type !== "string") {
    // The attribute, which leaves a half-typed number such as "0." alone.
    return html`<input
      id=${id}
      class="field"
      type="number"
      min=${minimum ?? nothing}
      max=${maximum ?? nothing}
      step=${type === "integer" ? 1 : "any"}
      value=${value ?? ""}
      aria-describedby="${id}-note"
      @input=${set((input: HTMLInputElement) => (input.value === "" ? null : input.valueAsNumber))}
    />`;
  }
  const onInput = set((box: HTMLInputElement | HTMLTextAreaElement) => box.value);
  return (maxLength ?? 0) > LINE_LENGTH
    ? html`<textarea
        id=${id}
        class="field wide"
        rows="3"
        dir="auto"
        maxlength=${maxLength}
        aria-describedby="${id}-note"
        .value=${live(value ?? "")}
        @input=${onInput}
      ></textarea>`
    : html`<input
        id=${id}
        class="field wide"
        dir="auto"
        autocomplete="off"
        maxlength=${maxLength ?? nothing}
        aria-describedby="${id}-note"
        .value=${live(value ?? "")}
        @input=${onInput}
      />`;
}
