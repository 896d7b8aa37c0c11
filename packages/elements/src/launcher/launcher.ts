import { ConversationPart } from "../shared/conversation-part.js";
import { define } from "../shared/define.js";

export class AssistantLauncher extends ConversationPart {}

define("assistant-launcher", AssistantLauncher);
