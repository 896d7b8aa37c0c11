import type { Attachment, Snapshot, Turn } from "../../../transport/src/protocol/conversation.js";
import {
  operations,
  type Command,
  type ConversationOperations,
  type Input,
  type Output,
  type Receipt,
  type SendInput,
} from "../../../transport/src/protocol/operations.js";
import { idSchema } from "../../../transport/src/protocol/requests.js";
import type { StorageKey } from "../storage/contract.js";
import { requireAllowed } from "./access.js";
import { admit, inspect, regenerate, requireAvailable, type Caller } from "./admission.js";
import { download, resolveNew } from "./attachments/holding.js";
import type { FileContent } from "./attachments/options.js";
import type { Uploads } from "./attachments/uploads.js";
import { switchBranch } from "./branching.js";
import {
  cancelWaiting,
  erase,
  requireGeneration,
  resumeQueue,
  retrySave,
  update,
  withdraw,
} from "./commands.js";
import { configure } from "./configuration.js";
import { setFeedback } from "./feedback.js";
import type { LiveConversation } from "./live.js";
import { select } from "./models.js";
import { parseRequest } from "./parse.js";
import { readPage, waitForTurn } from "./reading.js";
import { notSupplied } from "./refusal.js";
import type { Residents } from "./residents.js";
import type { RunningTurn } from "./running-turn.js";
import type { Settings } from "./settings.js";
import { subscribe, type Listener, type SubscribeOptions } from "./subscription.js";
import { suggest } from "./suggestions.js";
import { askForTitle } from "./titles.js";

/** One actor's way to one conversation. It holds nothing, so it needs no closing. */
export interface Conversation {
  readonly id: string;
  read(page?: Input<"read">): Promise<Snapshot>;
  /** Resolves once the message is durable. The same `messageId` again gives the same receipt. */
  send(message: SendInput): Promise<Receipt>;
  /** Resolves once the turn has settled. */
  wait(turn: { turnId: string }): Promise<Turn>;
  /** Resolves once the listener has caught up, to the function that ends the subscription. */
  subscribe(listener: Listener, options?: SubscribeOptions): Promise<() => void>;
  /** Stops a turn, by default the working one, and keeps its text. */
  cancel(turn?: Input<"cancel">): Promise<Output<"cancel">>;
  inspectDelivery(message: Input<"inspectDelivery">): Promise<Output<"inspectDelivery">>;
  /** Takes back a queued message, or reserves the id of one that has not arrived. */
  withdraw(message: Input<"withdraw">): Promise<Output<"withdraw">>;
  resumeQueue(command?: Command): Promise<Output<"resumeQueue">>;
  /** Saves output that is held in memory after a failed save. It never runs the model again. */
  retrySave(command?: Command): Promise<Output<"retrySave">>;
  delete(command?: Command): Promise<Output<"delete">>;
  /** Answers a turn's message again, on a new branch, under a new `messageId`. */
  regenerate(turn: Input<"regenerate">): Promise<Receipt>;
  /** Moves the head to the branch through this turn, where it was last left. */
  switchBranch(turn: Input<"switchBranch">): Promise<Output<"switchBranch">>;
  setFeedback(answer: Input<"setFeedback">): Promise<Output<"setFeedback">>;
  /** Renames, archives, or marks as read. */
  update(change: Input<"update">): Promise<Output<"update">>;
  /** Changes these fields for the turns to come. Null restores a default. */
  configure(change: Input<"configure">): Promise<Output<"configure">>;
  /** Chooses among the runtime's `models` for the turns to come. */
  select(choice: Input<"select">): Promise<Output<"select">>;
  suggest(command?: Command, options?: { signal?: AbortSignal }): Promise<Output<"suggest">>;
  /** Stores a file, for a message of this actor's to name. Unless one does, it expires. */
  upload(file: FileContent): Promise<Attachment>;
  download(file: { attachmentId: string }): Promise<Attachment & { bytes: Uint8Array }>;
  /** Erases an upload that no message holds. */
  removeAttachment(file: { attachmentId: string }): Promise<Record<never, never>>;
}

type OperationName = keyof ConversationOperations;

export function conversationOf(
  settings: Settings,
  residents: Residents,
  uploads: Uploads | undefined,
  key: StorageKey,
  caller: Caller,
): Conversation {
  const { context } = caller;

  async function perform<Name extends OperationName, Result>(
    operation: Name,
    given: unknown,
    body: (live: LiveConversation, input: Input<Name>) => Promise<Result>,
  ): Promise<Result> {
    const input = parseRequest(operations[operation].input, given ?? {});
    // Whoever may not send may not spend the model's time another way.
    if (operation === "regenerate" || operation === "suggest")
      await requireAllowed(settings, context, key.id, "send");
    await requireAllowed(settings, context, key.id, operation);
    return residents.use(key, async (live) => {
      const result = await body(live, input);
      await resumeIfAwaited(live);
      return result;
    });
  }

  function command<Name extends Exclude<OperationName, "read">, Result>(
    operation: Name,
    step: (live: LiveConversation, input: Input<Name>) => Promise<Result>,
  ): (given?: unknown) => Promise<Result> {
    return (given) =>
      perform(operation, given, (live, input) =>
        live.exclusive(() => {
          requireGeneration(live, input.generation);
          return step(live, input);
        }),
      );
  }

  async function send(live: LiveConversation, input: SendInput): Promise<Receipt> {
    const resolved = input.attachmentIds && (await resolveNew(live, input.attachmentIds, context));
    return live.exclusive(async () => {
      requireGeneration(live, input.generation);
      const untitled = live.head.title === null;
      const receipt = await admit(live, input, caller, resolved);
      if (untitled && input.text.trim()) askForTitle(live, residents, context, input.text);
      return receipt;
    });
  }

  async function changeUploads<Result>(
    body: (live: LiveConversation, uploads: Uploads) => Promise<Result>,
  ): Promise<Result> {
    if (!uploads) throw notSupplied("attachments");
    await requireAllowed(settings, context, key.id, "send");
    await requireAllowed(settings, context, key.id, "upload");
    return residents.use(key, (live) => body(live, uploads));
  }

  /** A queue that waits for this actor's context has it now. If that fails, it waits for the next. */
  async function resumeIfAwaited(live: LiveConversation): Promise<void> {
    if (live.head.waitsFor === context.actor)
      await live.exclusive(() => resumeQueue(live, caller)).catch(() => {});
  }

  async function cancel(
    live: LiveConversation,
    { turnId, generation }: Input<"cancel">,
  ): Promise<Output<"cancel">> {
    const stop = (): RunningTurn | null => {
      requireGeneration(live, generation);
      const { run } = live;
      if (!run || (turnId !== undefined && turnId !== run.record.turn.turnId)) return null;
      run.end({ status: "cancelled" });
      return run;
    };
    // A running turn stops at once, even while storage is slow or away.
    const stopped =
      (live.run && stop()) ??
      (await live.exclusive(async () => stop() ?? cancelWaiting(live, turnId, context)));
    if (stopped) await live.until(() => live.run !== stopped || stopped.stuck);
    return {};
  }

  return {
    id: key.id,
    read: (page) => perform("read", page, readPage),
    send: (message) => perform("send", message, send),
    wait: (turn) =>
      perform("read", {}, (live) => waitForTurn(live, parseRequest(idSchema, turn?.turnId, "turnId"))),
    cancel: (turn) => perform("cancel", turn, cancel),
    inspectDelivery: command("inspectDelivery", (live, { messageId }) => inspect(live, messageId)),
    withdraw: command("withdraw", (live, { messageId }) =>
      withdraw(live, messageId, context).then(() => ({ status: "withdrawn" as const })),
    ),
    resumeQueue: command("resumeQueue", (live) => resumeQueue(live, caller).then(() => ({}))),
    retrySave: command("retrySave", (live) => retrySave(live).then(() => ({}))),
    delete: command("delete", async (live) => ({
      generation: await (uploads?.eraseWith(live, () => erase(live)) ?? erase(live)),
    })),
    regenerate: command("regenerate", (live, input) => regenerate(live, input, caller)),
    switchBranch: command("switchBranch", (live, { turnId }) => {
      requireAvailable(live);
      return switchBranch(live, turnId).then(() => ({}));
    }),
    setFeedback: command("setFeedback", (live, input) => setFeedback(live, input, context).then(() => ({}))),
    update: command("update", (live, input) => update(live, input).then(() => ({}))),
    configure: command("configure", (live, input) => configure(live, input.configuration).then(() => ({}))),
    select: (choice) =>
      perform("select", choice, (live, input) => select(live, input, context).then(() => ({}))),
    suggest: (given, { signal = new AbortController().signal } = {}) =>
      perform("suggest", given, async (live) => ({ suggestions: await suggest(live, caller, signal) })),
    upload: (file) => changeUploads((live, uploads) => uploads.add(live, { ...file }, caller)),
    download: (file) => perform("read", {}, (live) => download(live, attachmentIdOf(file), context)),
    removeAttachment: (file) =>
      changeUploads((live, uploads) =>
        live.exclusive(() => uploads.remove(live, attachmentIdOf(file), context).then(() => ({}))),
      ),
    subscribe: (listener, { cursor, onClosed } = {}) =>
      perform("read", {}, async () => {
        const { live, release } = residents.hold(key);
        try {
          const end = await subscribe(live, context, listener, {
            cursor,
            onClosed(problem) {
              release();
              onClosed?.(problem);
            },
          });
          return () => {
            end();
            release();
          };
        } catch (error) {
          release();
          throw error;
        }
      }),
  };
}

function attachmentIdOf(file: { attachmentId: string } | undefined): string {
  return parseRequest(idSchema, file?.attachmentId, "attachmentId");
}
