import { nothing } from "lit";
import type { PageTool } from "../../../transport/src/store/page-call.js";
import { retainPageTools } from "../../../transport/src/store/page-tools.js";
import type { AssistantConversation } from "../conversation/conversation.js";
import { Hold } from "../shared/hold.js";
import type { View } from "../shared/lazy-view.js";

/** Offers an element's `pageTools` to whichever conversation it holds. It shows nothing. */
export function offerPageTools(host: AssistantConversation): View {
  // A framework may pass new functions at every render, so each is looked up when it is called.
  const latest = (name: string): [string, PageTool] => [
    name,
    (...call) => {
      const tool = host.pageTools?.[name];
      if (typeof tool !== "function") throw new TypeError(`This page has no function for "${name}".`);
      return tool(...call);
    },
  ];
  new Hold(
    host,
    (conversation, names: string[] = []) =>
      retainPageTools(conversation, Object.fromEntries(names.map(latest))),
    () => Object.keys(host.pageTools ?? {}).filter((name) => host.pageTools?.[name]),
  );
  return { styles: [], render: () => nothing };
}
