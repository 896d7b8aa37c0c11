// A hold with no view. An element moves on to the next actor; this is emptied and does nothing more.
import { atom, computed, type ReadableAtom } from "nanostores";
import type { Connection } from "./backend.js";
import { retainConversation } from "./registry.js";
import type { RetainedConversation, RetainOptions } from "./retained.js";

export interface Task {
  readonly actorKey: string | undefined;
  readonly conversation: RetainedConversation;
  retire(): void;
}

const RETIRED: Connection = {
  state: "refused",
  problem: { code: "actor_changed", detail: "Another actor has signed in. Retain the conversation again." },
};

/** These resolve to null where they do nothing, and the other actions to false. */
const SENDS = /^(send|submit|regenerate$|retry$|checkDelivery$)/;

export function retainTask(options: RetainOptions, onReleased: () => void): Task {
  const reader = retainConversation(options);
  const $retired = atom(false);
  const until = <Value>(store: ReadableAtom<Value>, after: Value): ReadableAtom<Value> =>
    computed([$retired, store], (retired, value) => (retired ? after : value));

  const actions = Object.entries(reader).flatMap(([name, action]: [string, unknown]) => {
    if (typeof action !== "function") return [];
    const guarded = (...input: unknown[]): unknown =>
      $retired.get()
        ? Promise.resolve(SENDS.test(name) ? null : false)
        : Reflect.apply(action, reader, input);
    return [[name, guarded] as const];
  });

  const conversation: RetainedConversation = {
    ...reader,
    ...Object.fromEntries(actions),
    $snapshot: until(reader.$snapshot, null),
    $connection: until(reader.$connection, RETIRED),
    $canDraft: until(reader.$canDraft, false),
    $canSend: until(reader.$canSend, false),
    release(manner) {
      onReleased();
      if (!$retired.get()) reader.release(manner);
    },
  };

  return {
    actorKey: options.actorKey,
    conversation,
    retire() {
      conversation.release({ forget: true });
      $retired.set(true);
    },
  };
}
