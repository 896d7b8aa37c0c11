import { property } from "lit/decorators.js";
import { ConversationPart } from "../shared/conversation-part.js";
import { define } from "../shared/define.js";
import type { AttachmentsStrings } from "./strings.js";

export class AssistantAttachments extends ConversationPart {
  /** Leaves out the Attach button, for a host that has its own and calls `pick()`. */
  @property({ type: Boolean, attribute: "no-button" }) noButton = false;
  /** The element on which files can be dropped and pasted. Itself, unless given. */
  @property({ attribute: false }) dropTarget: HTMLElement | undefined;
  /** Replaces any of its words. */
  @property({ attribute: false }) strings: Partial<AttachmentsStrings> | undefined;

  /** Opens the browser's file chooser. */
  pick(): void {}

  /** Uploads these files, to go with the next message. */
  async add(_files: Iterable<File>): Promise<void> {}
}

define("assistant-attachments", AssistantAttachments);
