import { property } from "lit/decorators.js";
import type { Attachment } from "../../../transport/src/protocol/conversation.js";
import { ConversationPart } from "../shared/conversation-part.js";
import { define } from "../shared/define.js";

export class AssistantMessageFiles extends ConversationPart {
  @property({ attribute: false }) attachments: Attachment[] | undefined;
}

define("assistant-message-files", AssistantMessageFiles);
