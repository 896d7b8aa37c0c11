import { ConversationPart } from "../shared/conversation-part.js";
import { define } from "../shared/define.js";

export class AssistantAttachments extends ConversationPart {}

define("assistant-attachments", AssistantAttachments);
