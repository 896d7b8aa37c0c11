// Starts turns: a new one at once, and queued ones in order.
import { isAllowed } from "./access.js";
import { markSent } from "./attachments/holding.js";
import { branchOff } from "./branching.js";
import type { Draft, Queued } from "./draft.js";
import type { Context } from "./environment.js";
import type { LiveConversation } from "./live.js";
import { put, putTurn, turnKey, type TurnRecord } from "./records.js";
import { safeError } from "./refusal.js";
import { failure, RunningTurn, type Ending } from "./running-turn.js";

/** What a queued turn starts with: a context, a reason not to run, or null to wait for its actor. */
type Start = { context: Context } | { refused: Ending } | null;

export async function startTurn(
  live: LiveConversation,
  draft: Draft,
  queued: TurnRecord,
  start: NonNullable<Start>,
): Promise<void> {
  const { tx, head } = draft;
  const next = { parentTurnId: head.tip?.turnId ?? null, depth: head.tip ? head.tip.depth + 1 : 0 };
  const started: TurnRecord = { ...queued, turn: { ...queued.turn, ...next, status: "working" } };
  const record = queued.replaces ? await branchOff(draft, started, queued.replaces) : started;
  const { turn } = record;
  await putTurn(tx, record);
  await markSent(tx, turn);
  await put(tx, "places", turn.turnId, { collection: "turns", id: turnKey(turn) });
  head.tip = { turnId: turn.turnId, depth: turn.depth };
  head.leased = true;
  draft.changes.push({ type: "turn", turn });
  draft.patch.phase = "preparing";
  draft.effects.push(() => {
    live.run = new RunningTurn(live, record, () => advance(live));
    if ("context" in start) live.run.start(start.context);
    else live.run.end(start.refused);
  });
}

export async function removeQueued(live: LiveConversation, draft: Draft, queued: Queued): Promise<void> {
  await draft.tx.delete("inbox", queued.id);
  draft.inbox = draft.inbox.filter((other) => other !== queued);
  draft.effects.push(() => live.contexts.delete(queued.record.turn.turnId));
}

/** Sets a paused queue going. `offered` is the context of the request that does so. */
export function resume(live: LiveConversation, draft: Draft, offered: Context): void {
  if (draft.head.leased || draft.inbox.length === 0) return;
  draft.head.leased = true;
  draft.head.waitsFor = null;
  draft.effects.push(() => advance(live, offered));
}

/** Starts the next queued turn. The host's hooks run outside the lock, so they may use the runtime. */
export function advance(live: LiveConversation, offered?: Context): void {
  const [next] = live.inbox;
  const betweenTurns = (): boolean => live.head.leased && !live.run;
  const step = async (start: Start): Promise<void> => {
    if (!betweenTurns()) return;
    if (live.inbox[0] !== next) return advance(live, offered);
    await live.commit(async (draft) => {
      draft.unsaved = false;
      if (next && start && !live.draining) {
        await removeQueued(live, draft, next);
        return startTurn(live, draft, next.record, start);
      }
      draft.head.leased = false;
      if (next && !start) draft.head.waitsFor = next.record.sender.actor;
    });
  };
  void (next ? startFor(live, next.record, offered) : Promise.resolve(null))
    .then((start) => live.exclusive(() => step(start)))
    .catch(() => betweenTurns() && live.markUnsaved());
}

async function startFor(
  live: LiveConversation,
  { turn, sender }: TurnRecord,
  offered?: Context,
): Promise<Start> {
  const { settings } = live;
  const conversationId = live.key.id;
  try {
    const restored = settings.restoreContext
      ? await settings.restoreContext({ ...sender, conversationId })
      : (live.contexts.get(turn.turnId) ?? { ...sender });
    // Whoever resumes the queue lends no rights to another's message.
    const context = restored ?? (offered?.actor === sender.actor ? offered : null);
    if (!context) return null;
    if (await isAllowed(settings, context, conversationId, "send")) return { context };
    return { refused: failure("forbidden", "The sender may no longer send here, so this was not answered.") };
  } catch (error) {
    const { code, detail } = safeError(error, settings.log).problem;
    return { refused: failure(code, detail) };
  }
}
