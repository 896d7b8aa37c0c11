import { ContextEvent } from "@lit/context";
import type { RetainedConversation } from "../../../transport/src/store/retained.js";
import { conversationContext } from "./context.js";

/** A provider fires this at its document on connecting, for parts that came before it. */
export const PROVIDER_CONNECTED = "assistant-provider-connected";

/**
 * Reports the conversation of the provider around `part`, or of the one whose id is `providerId`,
 * now and whenever that changes, until the returned function is called.
 */
export function linkToProvider(
  part: HTMLElement,
  providerId: string | undefined,
  report: (conversation: RetainedConversation | undefined) => void,
): () => void {
  const { ownerDocument } = part;
  let unsubscribe: (() => void) | undefined;

  function receive(conversation: RetainedConversation | undefined, stop?: () => void): void {
    if (stop !== unsubscribe) unsubscribe?.();
    unsubscribe = stop;
    report(conversation);
  }

  function request(): void {
    const target = providerId ? findById(part, providerId) : part;
    target?.dispatchEvent(new ContextEvent(conversationContext, part, receive, true));
  }

  request();
  ownerDocument.addEventListener(PROVIDER_CONNECTED, request);
  return () => {
    ownerDocument.removeEventListener(PROVIDER_CONNECTED, request);
    unsubscribe?.();
  };
}

export function findById(from: HTMLElement, id: string): Element | null {
  const root = from.getRootNode() as Document | ShadowRoot;
  return root.getElementById?.(id) ?? from.ownerDocument.getElementById(id);
}
