import { retainConversation } from "../../../transport/src/store/registry.js";
import type { RetainedConversation, RetainOptions } from "../../../transport/src/store/retained.js";

/** What an element's properties ask it to hold. */
export interface Target extends RetainOptions {
  /** The conversation cannot be named or reached yet, but a person may type. */
  waiting: boolean;
}

const SCOPE = ["actorKey", "endpoint", "backend", "surface", "workspace"] as const;

export function isSameTarget(a: Target | undefined, b: Target | undefined): boolean {
  return a && b ? (Object.keys(a) as (keyof Target)[]).every((name) => a[name] === b[name]) : a === b;
}

/** Text that was typed while waiting belongs to the conversation that follows, unless that is another's. */
export function passesDraftOn(from: Target | undefined, to: Target | undefined): boolean {
  return !!from?.waiting && !!to && SCOPE.every((name) => from[name] === to[name]);
}

export function retainTarget({ waiting, ...options }: Target): RetainedConversation {
  if (!waiting) return retainConversation(options);
  // A conversation that never loads holds a draft, and sends and stores nothing.
  const never = (): Promise<never> => new Promise(() => {});
  const backend = { read: never, send: never, subscribe: () => ({ reconnect() {}, close() {} }) };
  return retainConversation({ backend, draftWhileLoading: true });
}
