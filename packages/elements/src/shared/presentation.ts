import type { Message, ToolCall, Turn } from "../../../transport/src/protocol/conversation.js";
import type { RetainedConversation } from "../../../transport/src/store/retained.js";

/** One string for each side of a conversation. */
export interface Speakers {
  user?: string;
  assistant?: string;
}

export interface RenderContext {
  conversation: RetainedConversation;
  /** The node that is shown now. Given again, it stays where it is, with its focus. */
  previous: Node | undefined;
  /** Aborted once nothing is drawn for the message any more. */
  signal: AbortSignal;
}

type Renderer<Subject> = (subject: Subject, context: RenderContext) => Node | undefined;

/** The page's own content in a transcript. Each node stays in the page's DOM, and is slotted into place. */
export interface Renderers {
  /** By the notice's `kind`. It takes the place of the notice's text. */
  notice?: Readonly<Record<string, Renderer<Extract<Message, { role: "notice" }>>>>;
  /** By the tool's name. It takes the place of the card or, while an approval waits, of its arguments. */
  tool?: Readonly<Record<string, Renderer<ToolCall>>>;
  /** Adds to the buttons under a message. */
  messageActions?: (message: Message, turn: Turn, context: RenderContext) => Node | undefined;
}
