import type { Attachment, Turn, Usage } from "../../../transport/src/protocol/conversation.js";
import type { Json } from "../../../transport/src/protocol/json.js";
import { isAssistantError, messageOf, type Problem } from "../../../transport/src/protocol/problem.js";
import type { EngineEvent, EngineRequest, PastTurn } from "../engines/contract.js";
import { readBytes } from "./attachments/holding.js";
import { readBranch } from "./branch.js";
import { startedTurn } from "./branching.js";
import { configurationFor } from "./configuration.js";
import type { Draft } from "./draft.js";
import type { Context } from "./environment.js";
import type { LiveConversation } from "./live.js";
import { modelFor } from "./models.js";
import { putTurn, type TurnRecord } from "./records.js";
import { TurnWriter } from "./turn-writer.js";

/** Each new message rewrites its turn, so their number is bounded too. */
const MAX_MESSAGES = 1000;

export interface Ending {
  status: Extract<Turn["status"], "complete" | "failed" | "cancelled" | "interrupted">;
  error?: Problem;
  usage?: Usage;
  memo?: Json;
}

export function failure(code: string, detail: string): Ending {
  return { status: "failed", error: { code, detail } };
}

/** One turn, from the engine's first event until its ending is saved. */
export class RunningTurn {
  readonly record: TurnRecord;
  /** Set once the engine is no longer listened to. The first ending wins. */
  ending: Ending | null = null;
  /** A message sent after the ending means that the queue goes on, however the turn ended. */
  followedUp = false;
  /** Whether the ending could not be saved, so that only `retrySave` moves it on. */
  stuck = false;
  readonly #live: LiveConversation;
  readonly #writer: TurnWriter;
  readonly #abort = new AbortController();
  readonly #afterwards: () => void;
  #stopDeadline = (): void => {};

  /** `afterwards` is called if the queue is to go on. */
  constructor(live: LiveConversation, record: TurnRecord, afterwards: () => void) {
    this.#live = live;
    this.record = record;
    this.#afterwards = afterwards;
    this.#writer = new TurnWriter(live, record);
  }

  start(context: Context): void {
    const { clock, limits, log } = this.#live.settings;
    this.#stopDeadline = clock.after(limits.turnTimeoutMs, () =>
      this.end(
        failure("turn_timeout", "The answer took too long and was stopped. Try again, or ask for less."),
      ),
    );
    this.#listen(context).then(
      (ending) => this.end(ending),
      (error) => {
        if (this.ending) return;
        // The history could not be read, which is in the log already.
        if (isAssistantError(error) && error.code === "storage_unavailable") {
          return this.end(failure(error.code, error.problem.detail));
        }
        const conversationId = this.#live.key.id;
        log({ level: "error", code: "engine_failed", message: messageOf(error), conversationId, error });
        this.end(
          failure("engine_failed", "The assistant hit an error, which is in the server's log. Try again."),
        );
      },
    );
  }

  /** Stops the engine, and saves what there is. */
  end(ending: Ending): void {
    if (this.ending) return;
    this.#halt(ending);
    const live = this.#live;
    const settle = async (): Promise<void> => {
      if (live.run === this) await live.commit((draft) => this.save(draft));
    };
    live.exclusive(settle).catch(() => {
      if (live.run !== this) return;
      this.stuck = true;
      live.markUnsaved();
    });
  }

  /** Stops the engine and saves nothing: the conversation is deleted, or has another writer. */
  abandon(): void {
    this.#halt({ status: "interrupted" });
    this.#live.run = null;
  }

  async save(draft: Draft): Promise<void> {
    if (!this.ending) return this.#writer.save(draft);
    const { memo, ...ending } = this.ending;
    const complete = ending.status === "complete";
    const messages = [...this.record.turn.messages, ...this.#writer.output.finished(complete)];
    const turn = { ...this.record.turn, ...ending, messages };
    await putTurn(draft.tx, { ...this.record, turn, ...(memo === undefined ? {} : { memo }) });
    const goesOn = draft.inbox.length > 0 && (complete || this.followedUp) && !this.#live.draining;
    draft.head.leased = goesOn;
    // Whoever stopped it was looking.
    draft.head.unread ||= ending.status !== "cancelled";
    draft.unsaved = false;
    draft.changes.push({ type: "turn", turn });
    draft.patch.phase = "";
    draft.effects.push(() => {
      this.#live.run = null;
      if (goesOn) this.#afterwards();
    });
  }

  #halt(ending: Ending): void {
    this.ending ??= ending;
    this.#stopDeadline();
    this.#writer.close();
    this.#abort.abort();
  }

  async #listen(context: Context): Promise<Ending> {
    const { settings, head } = this.#live;
    const { engine, clock, log } = settings;
    const conversationId = this.#live.key.id;
    const past = await this.#past();
    const choice = await modelFor(settings, context, head.selection);
    if (!choice)
      return failure("model_not_offered", "The chosen model is no longer offered. Choose another.");
    const { selection, label } = choice;
    this.#writer.output.author = label;
    const configuration = await configurationFor(settings, head.configuration, { context, conversationId });
    if (this.ending) return this.ending;
    const { signal } = this.#abort;
    const readAttachment = (file: Attachment): Promise<Uint8Array | null> =>
      readBytes(this.#live, file, context, signal);
    const request = { ...past, configuration, selection, context, signal, clock, readAttachment };
    for await (const event of engine.run({ ...request, log: (entry) => log({ ...entry, conversationId }) })) {
      const ending = this.ending ?? (await this.#take(event)) ?? this.ending;
      if (ending) return ending;
    }
    return failure("stream_truncated", "The answer broke off before its end. Try again.");
  }

  async #take(event: EngineEvent): Promise<Ending | undefined> {
    const writer = this.#writer;
    const { output } = writer;
    switch (event.type) {
      case "text":
        if (
          output.length + event.text.length > this.#live.settings.limits.outputLength ||
          output.count >= MAX_MESSAGES
        ) {
          return failure(
            "output_limit",
            "The answer reached this server's length limit. Ask it to continue.",
          );
        }
        if (output.open?.role === event.role) writer.append(event.text);
        else if (event.text) await writer.start(event.role, event.text);
        return;
      case "source":
        return void output.addSource(event.source);
      case "phase":
        return void writer.setPhase(event.phase);
      case "finish": {
        const { usage, problem, memo } = event;
        return {
          status: problem ? "failed" : "complete",
          ...(problem && { error: problem }),
          ...(usage && { usage }),
          memo,
        };
      }
    }
  }

  #past(): Promise<Pick<EngineRequest, "history" | "replacedMemo">> {
    const { turn, engine, replaces } = this.record;
    const memoOf = (record: TurnRecord): Json | undefined =>
      record.engine === engine ? record.memo : undefined;
    return this.#live.read(async (tx) => {
      const history = (await readBranch(tx, turn, Infinity)).map((record): PastTurn => {
        const { status, messages } = record.turn;
        const memo = memoOf(record);
        return { status, messages, ...(memo !== undefined && { memo }) };
      });
      const replacedMemo = replaces ? memoOf(await startedTurn(tx, replaces)) : undefined;
      return { history, ...(replacedMemo !== undefined && { replacedMemo }) };
    });
  }
}
