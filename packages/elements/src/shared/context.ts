import { createContext, type Context } from "@lit/context";
import type { RetainedConversation } from "../../../transport/src/store/retained.js";

/** Registered by name, so that a part from one copy of the script finds a provider from another. */
export const conversationContext: Context<symbol, RetainedConversation | undefined> = createContext(
  Symbol.for("assistant-elements.conversation"),
);
