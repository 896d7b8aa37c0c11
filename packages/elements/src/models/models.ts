import { property } from "lit/decorators.js";
import { ConversationPart } from "../shared/conversation-part.js";
import { define } from "../shared/define.js";
import { LazyView } from "../shared/lazy-view.js";
import type { ModelsStrings } from "./strings.js";

/**
 * A button that names the model, and opens a panel of the server's models and settings. It takes no room
 * where the server offers neither.
 * @slot models-note - The page's own content in the panel, above its buttons.
 * @csspart models-button - The button.
 * @csspart models-panel - The `<dialog>`.
 * @csspart models-search - The search field, above six models.
 * @csspart model - One model's row; also `model-selected`.
 * @csspart model-effort - The levels of effort.
 * @csspart setting - One setting, with its label.
 * @csspart models-apply - The Apply button.
 */
export class AssistantModels extends ConversationPart {
  /** How the server's declared settings are shown. "editable" unless given. */
  @property({ attribute: "configuration-mode" })
  configurationMode: "hidden" | "readonly" | "editable" | undefined;
  /** Replaces any of its words. */
  @property({ attribute: false }) strings: Partial<ModelsStrings> | undefined;

  readonly #snapshot = this.watch(
    (conversation) => conversation.$snapshot,
    (snapshot) => [snapshot?.capabilities],
  );
  readonly #view = new LazyView(this, async () => new (await import("./view.js")).ModelsView(this));

  protected override render(): unknown {
    const offered = this.#snapshot.value?.capabilities;
    return this.#view.render(!!(offered?.models || offered?.settings));
  }
}

define("assistant-models", AssistantModels);

declare global {
  interface HTMLElementTagNameMap {
    "assistant-models": AssistantModels;
  }
}
