import { ConversationPart } from "../shared/conversation-part.js";
import { define } from "../shared/define.js";

export class AssistantModels extends ConversationPart {}

define("assistant-models", AssistantModels);
