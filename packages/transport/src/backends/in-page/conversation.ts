// Does in the page's memory what our server's runtime does: admits messages, queues them and runs their turns.
import { thisPage } from "../../client/page.js";
import { emptySnapshot, type TextMessage, type Turn } from "../../protocol/conversation.js";
import { MAX_TEXT_LENGTH } from "../../protocol/limits.js";
import type { Input, Output, Receipt, SendInput } from "../../protocol/operations.js";
import { isAssistantError, messageOf, type Problem } from "../../protocol/problem.js";
import { failure, reported } from "../problems.js";
import { Answer, stamp } from "./answer.js";
import { Feed } from "./feed.js";
import { Files, isInline } from "./files.js";
import type { Ending, PastTurn, Responder } from "./responder.js";
import { Tree } from "./tree.js";

interface Running {
  turn: Turn;
  answer: Answer;
  abort: AbortController;
}

export class PageConversation<Kept> {
  readonly feed: Feed;
  files: Files = new Files();
  readonly #responder: Responder<Kept>;
  #tree = new Tree();
  /** By turn. */
  readonly #kept = new Map<string, Kept>();
  /** The turn of each message that was admitted, or null once it is withdrawn. */
  readonly #receipts = new Map<string, string | null>();
  readonly #sentFiles = new Set<string>();
  #running: Running | undefined;
  #threadId: string;

  constructor(conversationId: string, responder: Responder<Kept>) {
    this.#responder = responder;
    this.feed = new Feed({ ...emptySnapshot(conversationId), capabilities: responder.capabilities });
    // Every visitor's conversation is called "default", and a server that keeps threads would join them.
    this.#threadId = conversationId === "default" ? thisPage().createId() : conversationId;
  }

  /** Call it before anything is sent. */
  restore(past: PastTurn<Kept>[]): void {
    this.#tree = new Tree();
    let head: string | null = null;
    for (const { input, show } of past) {
      const answer = new Answer(this.files);
      const { files = [], ...written } = input ?? { text: "" };
      const attachments = files.filter(({ url }) => isInline(url)).map((file) => this.files.add(file));
      const turn = newTurn({ ...stamp(), ...written, role: "user", attachments });
      this.#kept.set(turn.turnId, show(answer));
      const messages = [...(input ? turn.messages : []), ...answer.close(true)];
      const origin = input ? "user" : "application";
      head = this.#tree.add({ ...turn, origin, messages, status: "complete" }, head).turnId;
    }
    this.#showBranch(head);
  }

  send({ messageId, text, data, attachmentIds = [], replacesTurnId }: SendInput): Receipt {
    const earlier = this.#earlierReceipt(messageId);
    if (earlier) return earlier;
    if (text.length > MAX_TEXT_LENGTH)
      throw failure("invalid_request", `Send at most ${MAX_TEXT_LENGTH} characters in one message.`, 400);
    const attachments = attachmentIds.map((attachmentId) => this.files.describe(attachmentId));
    const turn = newTurn({ ...stamp(), messageId, role: "user", text, attachments, ...(data && { data }) });
    if (replacesTurnId) return this.#branch(turn, replacesTurnId);
    if (!this.#responder.capabilities.queue) this.#refuseIfBusy();
    const { queue, headTurnId } = this.feed.snapshot;
    if (this.#running || queue.length > 0) {
      this.feed.publish({ type: "turn", turn });
      this.resumeQueue();
    } else this.#start(turn, headTurnId);
    return this.#accept(turn);
  }

  regenerate({ messageId, turnId }: Input<"regenerate">): Receipt {
    const earlier = this.#earlierReceipt(messageId);
    if (earlier) return earlier;
    const [input] = this.#tree.get(turnId).messages;
    if (input?.role !== "user") throw failure("invalid_request", "This turn has no message to answer.", 400);
    return this.#branch(newTurn({ ...input, messageId }), turnId, this.#kept.get(turnId));
  }

  switchBranch(turnId: string): void {
    this.#refuseIfBusy();
    this.#showBranch(this.#tree.leafOf(turnId));
  }

  inspect(messageId: string): Output<"inspectDelivery"> {
    const turnId = this.#receipts.get(messageId);
    return turnId ? { status: "accepted", turnId } : { status: "absent" };
  }

  withdraw(messageId: string): void {
    const turnId = this.#receipts.get(messageId);
    const { queue, queuePaused } = this.feed.snapshot;
    const rest = queue.filter((turn) => turn.turnId !== turnId);
    if (turnId && rest.length === queue.length)
      throw failure("message_started", "The answer to this message has begun. Stop it instead.", 409);
    this.#receipts.set(messageId, null);
    this.feed.publish({ type: "state", patch: { queue: rest, queuePaused: queuePaused && rest.length > 0 } });
  }

  /** A file that was sent stays, since its message shows it. */
  removeFile(attachmentId: string): void {
    if (!this.#sentFiles.has(attachmentId)) this.files.remove(attachmentId);
  }

  decide({ callId, decision, reason }: Input<"decide">): void {
    if (!this.#running?.answer.decide(callId, { approved: decision === "approve", reason }))
      throw failure("call_settled", "This call no longer waits for a decision.", 409);
  }

  cancel(turnId?: string): void {
    const running = this.#running;
    if (running && (turnId ?? running.turn.turnId) === running.turn.turnId) this.#end(running, "cancelled");
  }

  resumeQueue(): void {
    const { queue, queuePaused, headTurnId } = this.feed.snapshot;
    if (queuePaused) this.feed.publish({ type: "state", patch: { queuePaused: false } });
    if (!this.#running && queue[0]) this.#start(queue[0], headTurnId);
  }

  /** Returns the new generation. */
  erase(): number {
    this.cancel();
    this.#tree = new Tree();
    this.files = new Files();
    this.#kept.clear();
    this.#receipts.clear();
    this.#sentFiles.clear();
    this.#threadId = thisPage().createId();
    const { id, capabilities, generation } = this.feed.snapshot;
    this.feed.replace({ ...emptySnapshot(id), capabilities, generation: generation + 1 });
    return generation + 1;
  }

  #earlierReceipt(messageId: string): Receipt | undefined {
    const turnId = this.#receipts.get(messageId);
    if (turnId === null) throw failure("message_withdrawn", "This message was withdrawn.", 409);
    return turnId ? { messageId, turnId, status: "accepted" } : undefined;
  }

  #accept({ turnId, messages }: Turn): Receipt {
    const { messageId, attachments = [] } = messages[0] as TextMessage;
    for (const { attachmentId } of attachments) this.#sentFiles.add(attachmentId);
    this.#receipts.set(messageId, turnId);
    return { messageId, turnId, status: "accepted" };
  }

  #refuseIfBusy(): void {
    if (this.#running)
      throw failure("conversation_busy", "An answer is under way. Wait for it, or stop it.", 409);
  }

  #branch(turn: Turn, besideTurnId: string, regenerates?: Kept): Receipt {
    if (!this.#responder.capabilities.branches)
      throw failure("unsupported", "This backend has no branches. Send a new message.", 400);
    this.#refuseIfBusy();
    this.#start(turn, this.#tree.get(besideTurnId).parentTurnId, regenerates);
    return this.#accept(turn);
  }

  #showBranch(headTurnId: string | null): void {
    this.feed.replace({ headTurnId, conversationLog: this.#tree.pathTo(headTurnId) });
  }

  #start(queued: Turn, parentTurnId: string | null, regenerates?: Kept): void {
    const { feed, files } = this;
    const turn = this.#tree.add({ ...queued, status: "working" }, parentTurnId);
    const { turnId } = turn;
    const input = turn.messages[0] as TextMessage;
    const answer = new Answer(files, {
      message: (message) => feed.publish({ type: "message", turnId, message }),
      delta: (messageId, offset, text) => feed.publish({ type: "delta", turnId, messageId, offset, text }),
      reshaped: () => this.#show(running),
    });
    const running = (this.#running = { turn, answer, abort: new AbortController() });
    if (parentTurnId !== feed.snapshot.headTurnId) this.#showBranch(turnId);
    this.#show(running);

    const respond = async (): Promise<Ending> => {
      const { kept, ended } = this.#responder.respond({
        conversationId: feed.snapshot.id,
        threadId: this.#threadId,
        input,
        files: (input.attachments ?? []).map(({ attachmentId }) => files.inline(attachmentId)),
        earlier: this.#tree.pathTo(parentTurnId).flatMap<Kept>(({ turnId }) => {
          const kept = this.#kept.get(turnId);
          return kept ? [kept] : [];
        }),
        regenerates,
        answer,
        signal: running.abort.signal,
      });
      this.#kept.set(turnId, kept);
      return ended;
    };
    respond().then(
      (ending) => this.#end(running, ending),
      (error) =>
        this.#end(running, "failed", (isAssistantError(error) ? error : reported(messageOf(error))).problem),
    );
  }

  #show({ turn, answer }: Running): void {
    const status = answer.waiting ? "waiting" : "working";
    const messages = [...turn.messages, ...answer.messages];
    this.feed.publish({ type: "turn", turn: { ...turn, status, messages } });
    this.feed.publish({ type: "state", patch: { status, phase: answer.waiting ? "" : "working" } });
  }

  #end(running: Running, status: Ending | "failed", error?: Problem): void {
    if (this.#running !== running) return;
    this.#running = undefined;
    const { turn, answer, abort } = running;
    const messages = [...turn.messages, ...answer.close(status === "complete")];
    const { usage } = answer;
    abort.abort();
    const ended = { ...turn, status, messages, ...(error && { error }), ...(usage && { usage }) };
    this.feed.publish({ type: "turn", turn: this.#tree.put(ended) });
    const queued = this.feed.snapshot.queue.length > 0;
    if (queued && status === "complete") this.resumeQueue();
    else this.feed.publish({ type: "state", patch: { status: "ready", phase: "", queuePaused: queued } });
  }
}

function newTurn({ attachments, ...input }: TextMessage): Turn {
  const turnId = thisPage().createId();
  const messages = [attachments?.length ? { ...input, attachments } : input];
  return {
    turnId,
    parentTurnId: null,
    depth: 0,
    siblingIds: [turnId],
    origin: "user",
    status: "queued",
    messages,
  };
}
