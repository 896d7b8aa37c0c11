import type { Message, Turn } from "../../../transport/src/protocol/conversation.js";

/** One string for each side of a conversation. */
export interface Speakers {
  user?: string;
  assistant?: string;
}

/** The page's own content in a transcript. Each node stays in the page's DOM, and is slotted into place. */
export interface Renderers {
  /** By the notice's `kind`. It takes the place of the notice's text. */
  notice?: Readonly<Record<string, (message: Extract<Message, { role: "notice" }>) => Node>>;
  /** Adds to the buttons under a message. */
  messageActions?: (message: Message, turn: Turn) => Node | undefined;
}
