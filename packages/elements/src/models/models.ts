import { property } from "lit/decorators.js";
import { ConversationPart } from "../shared/conversation-part.js";
import { define } from "../shared/define.js";
import type { ModelsStrings } from "./strings.js";

export class AssistantModels extends ConversationPart {
  /** How the server's declared settings are shown. "editable" unless given. */
  @property({ attribute: "configuration-mode" })
  configurationMode: "hidden" | "readonly" | "editable" | undefined;
  /** Replaces any of its words. */
  @property({ attribute: false }) strings: Partial<ModelsStrings> | undefined;
}

define("assistant-models", AssistantModels);
