import type { ReadableAtom } from "nanostores";
import { useEffect, useInsertionEffect, useMemo, useRef, useState } from "react";
import type { RetainedConversation, RetainOptions } from "../../../transport/src/store/retained.js";
import { Hold } from "./hold.js";
import { useStore } from "./use-store.js";

export interface ConversationOptions extends Omit<RetainOptions, "WebSocket"> {
  /** A ref to a node whose subtree's defaults apply. The document's do unless it is given. */
  root?: { readonly current: Node | null };
}

type Stored =
  "snapshot" | "draft" | "deliveries" | "connection" | "olderPage" | "problem" | "canDraft" | "canSend";
type Values = {
  [Name in Stored]: RetainedConversation[`$${Name}`] extends ReadableAtom<infer Value> ? Value : never;
};

/** The value of each store, under its name without the `$`. */
export interface ConversationState extends Values {
  /** For its actions. Undefined on the server, in the first render, and while it waits for an id or an actor. */
  conversation: RetainedConversation | undefined;
}

/** Fewer than the 50 nested updates at which React gives up. */
const MAX_BACKENDS_IN_A_ROW = 20;

const EMPTY: Values = {
  snapshot: null,
  draft: "",
  deliveries: [],
  connection: { state: "connecting" },
  olderPage: { state: "idle" },
  problem: null,
  canDraft: false,
  canSend: false,
};

/** Retains a conversation while the component is mounted, and renders it again at each change. */
export function useAssistantConversation({ root, ...options }: ConversationOptions = {}): ConversationState {
  const own = useStableOptions(options);
  useLastingBackend(options.backend);
  const [hold] = useState(() => new Hold());
  useEffect(() => hold.follow(own, () => root?.current ?? document), [hold, own, root]);
  useEffect(() => () => hold.release(), [hold]);
  // That comes late. Defaults that leave with the component would first look like a change of actor.
  useInsertionEffect(() => () => hold.unfollow(), [hold]);
  const held = useStore(hold.$held, undefined);
  // Not even one render shows the last conversation, or the last actor's, under the next one's name.
  const conversation = held?.own === own ? held.conversation : undefined;
  return {
    conversation,
    snapshot: useStore(conversation?.$snapshot, EMPTY.snapshot),
    draft: useStore(conversation?.$draft, EMPTY.draft),
    deliveries: useStore(conversation?.$deliveries, EMPTY.deliveries),
    connection: useStore(conversation?.$connection, EMPTY.connection),
    olderPage: useStore(conversation?.$olderPage, EMPTY.olderPage),
    problem: useStore(conversation?.$problem, EMPTY.problem),
    canDraft: useStore(conversation?.$canDraft, EMPTY.canDraft),
    canSend: useStore(conversation?.$canSend, EMPTY.canSend),
  };
}

/** A new backend is a new conversation, and so a new render. React's error for that loop names no cause. */
function useLastingBackend(backend: RetainOptions["backend"]): void {
  const seen = useRef({ backend, changes: 0 });
  useEffect(() => {
    const changes = seen.current.backend === backend ? 0 : seen.current.changes + 1;
    seen.current = { backend, changes };
    if (changes < MAX_BACKENDS_IN_A_ROW) return;
    throw new TypeError(
      "useAssistantConversation got a new backend at every render. Make it once, outside the component or in useState.",
    );
  });
}

/** The same object until a plain value changes. New functions and `data` are used, and reconnect nothing. */
function useStableOptions(options: RetainOptions): RetainOptions {
  const latest = useRef(options);
  // Unlike a layout effect, it draws no warning from React 18's server.
  useInsertionEffect(() => void (latest.current = options));
  const { backend, data: _data, ...rest } = options;
  const shape = JSON.stringify(rest, (_, value: unknown) => (typeof value === "function" ? true : value));

  return useMemo(() => {
    const forwarded = Object.entries(rest).map(([name, value]: [string, unknown]): [string, unknown] => {
      const current = (): unknown => latest.current[name as keyof RetainOptions];
      return [name, typeof value === "function" ? (...input: unknown[]) => ask(current(), input) : value];
    });
    return {
      ...Object.fromEntries(forwarded),
      backend,
      data: () => ask(latest.current.data, []),
    } as RetainOptions;
  }, [shape, backend]);
}

function ask(value: unknown, input: unknown[]): unknown {
  return typeof value === "function" ? Reflect.apply(value, undefined, input) : value;
}
