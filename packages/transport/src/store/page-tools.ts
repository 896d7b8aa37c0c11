// Runs the tools that the server declares and a page implements.
import { callsForPage } from "./calls.js";
import { extensionOf } from "./extension.js";
import { PageCall, type PageTool } from "./page-call.js";
import type { RetainedConversation } from "./retained.js";

/** By the name under which the server offers each. */
export type PageTools = Readonly<Record<string, PageTool>>;

export interface RetainedPageTools {
  /** Takes no more calls. One that has been claimed still runs, and its result is sent. */
  release(): void;
}

/** Offers to run these tools. Of all the pages and programs that do, the server gives each call to one. */
export function retainPageTools(conversation: RetainedConversation, tools: PageTools): RetainedPageTools {
  const state = extensionOf(conversation, "page tools", (shared) => shared);
  for (const [name, tool] of Object.entries(tools)) {
    if (typeof tool !== "function") throw new TypeError(`The page tool "${name}" must be a function.`);
  }
  const held = new AbortController();
  let taken = new Set<string>();

  const stop = state.$snapshot.subscribe(() => {
    const waiting = callsForPage(state.$snapshot.get()).filter(({ name }) => Object.hasOwn(tools, name));
    const before = taken;
    taken = new Set(waiting.map(({ callId }) => callId));
    for (const { callId, name } of waiting) {
      if (!before.has(callId)) void new PageCall(state, callId, held.signal).run(tools[name] as PageTool);
    }
  });
  return {
    release() {
      stop();
      held.abort();
    },
  };
}
