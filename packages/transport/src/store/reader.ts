// One reader's view of a shared conversation, under that reader's own options.
import { batch, computed } from "nanostores";
import { MAX_TEXT_LENGTH } from "../protocol/limits.js";
import { prependPage } from "../protocol/pages.js";
import { AssistantError } from "../protocol/problem.js";
import { isUnderWay, problemOf, toDelivery, type Outgoing } from "./outgoing.js";
import type { Delivery, RetainedConversation, RetainOptions } from "./retained.js";
import { isInDraft } from "./sending.js";
import type { SharedConversation } from "./shared.js";
import { appendDraft } from "./state.js";

export function readerOf(shared: SharedConversation, options: RetainOptions): RetainedConversation {
  const { state, sending, $deliveries } = shared;
  const { backend, conversationId, $snapshot, $draft, $outgoing, $connection, $olderPage, $problem } = state;

  // Not the snapshot itself, which changes with every word of an answer.
  const $status = computed($snapshot, (snapshot) => snapshot?.status);
  const $canDraft = computed([$status, $connection], (status, connection) =>
    status ? true : !!options.draftWhileLoading && connection.state !== "refused",
  );
  const $canSend = computed(
    [$status, $connection, $draft, $outgoing],
    (status, connection, draft, outgoing) => {
      const blocks = (other: Outgoing): boolean =>
        isUnderWay(other) && (options.queueWhileSending === false || isInDraft(other, draft));
      const open = !!status && status !== "unavailable" && connection.state !== "refused";
      return open && draft.trim() !== "" && draft.length <= MAX_TEXT_LENGTH && !outgoing.some(blocks);
    },
  );

  /** Reports a failure in `$problem`, and resolves to undefined. */
  async function attempt<Result>(action: () => Promise<Result>): Promise<Result | undefined> {
    const { era } = state;
    $problem.set(null);
    try {
      return await action();
    } catch (error) {
      if (era === state.era) $problem.set(problemOf(error));
      return undefined;
    }
  }

  async function deliver(
    action: () => Promise<Outgoing | null>,
    messageId?: string,
  ): Promise<Delivery | null> {
    const outgoing = await attempt(action);
    if (outgoing === undefined) return $deliveries.get().find((one) => one.messageId === messageId) ?? null;
    return outgoing && toDelivery(outgoing, false);
  }

  async function command(
    name: "cancel" | "resumeQueue" | "retrySave" | "delete",
    more = {},
  ): Promise<boolean> {
    const { era, generation } = state;
    const done = await attempt(async () => {
      const result = await backend[name]?.({ conversationId, generation, ...more });
      if (!result) throw new AssistantError({ code: "unsupported", detail: `This backend has no ${name}.` });
      if ("generation" in result && era === state.era) state.generation = Number(result.generation);
      return true;
    });
    return done ?? false;
  }

  async function loadOlder(): Promise<void> {
    const { era } = state;
    const beforeTurnId = $snapshot.get()?.pagination.nextBeforeTurnId;
    if (!beforeTurnId || $olderPage.get().state === "loading") return;
    $olderPage.set({ state: "loading" });
    try {
      const page = await backend.read({ conversationId, beforeTurnId });
      const snapshot = $snapshot.get();
      if (era !== state.era || !snapshot) return;
      batch(() => {
        $snapshot.set(prependPage(snapshot, page));
        $olderPage.set({ state: "idle" });
        shared.sweep();
      });
    } catch (error) {
      if (era === state.era) $olderPage.set({ state: "failed", problem: problemOf(error) });
    }
  }

  const withdraw = async (messageId: string, toDraft: boolean): Promise<boolean> =>
    (await attempt(() => sending.withdraw(messageId, toDraft))) ?? false;

  shared.add(options);
  return {
    conversationId,
    $snapshot,
    $draft,
    $deliveries,
    $connection,
    $olderPage,
    $problem,
    $canDraft,
    $canSend,
    send: (message) => deliver(() => sending.submit(message, {}, options)),
    submitPrepared: (message, hooks) => deliver(() => sending.submit(message, hooks, options)),
    retry: (messageId) => deliver(() => sending.retry(messageId), messageId),
    checkDelivery: (messageId) => deliver(() => sending.check(messageId), messageId),
    edit: (messageId) => withdraw(messageId, true),
    discard: (messageId) => withdraw(messageId, false),
    appendDraft: (text) => appendDraft(state, text),
    cancel() {
      // Naming the turn keeps a late Stop from stopping the next one.
      const last = $snapshot.get()?.conversationLog.at(-1);
      return command("cancel", last?.status === "working" ? { turnId: last.turnId } : {});
    },
    resumeQueue: () => command("resumeQueue"),
    retrySave: () => command("retrySave"),
    delete: () => command("delete"),
    loadOlder,
    reconnect: () => shared.subscription.reconnect(),
    release({ forget } = {}) {
      if (forget) shared.forget();
      shared.remove(options);
    },
  };
}
