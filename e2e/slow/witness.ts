import { once } from "node:events";
import { WebSocket } from "ws";
import type { Snapshot, Turn } from "../../packages/transport/src/protocol/conversation.js";
import { applyEvent } from "../../packages/transport/src/protocol/events.js";
import type { ServerFrame } from "../../packages/transport/src/protocol/frames.js";

const CONVERSATION = "/conversations/crash";

export function answerOf(turn: Turn): string {
  return turn.messages.find(({ role }) => role === "assistant")?.text ?? "";
}

/** One visitor in one conversation, who writes down all that the server says. No call retries by itself. */
export class Witness {
  /** The turn of each acknowledged message, in the order sent. */
  readonly receipts = new Map<string, string>();
  /** By turn, how long its answer was at each event, and in which of the server's lives. */
  readonly seen = new Map<string, { life: number; at: number; length: number }[]>();
  /** A message whose reply was cut off. */
  unanswered: string | null = null;
  lastHeardAt = 0;
  #endpoint = "";
  #token = "";

  /** Subscribes, and resolves to the first snapshot. The token is minted once, by the first server. */
  async connect(endpoint: string, life: number): Promise<Snapshot> {
    this.#endpoint = endpoint;
    this.#token ||= (await this.#call<{ token: string }>("POST", "/visitors"))!.token;
    const bearer = `bearer.${Buffer.from(this.#token).toString("base64url")}`;
    const socket = new WebSocket(`${endpoint}/events`, ["assistant.v1", bearer]);
    await once(socket, "open");
    socket.send(JSON.stringify({ type: "subscribe", id: "s", conversationId: "crash" }));
    return new Promise((resolve, reject) => {
      let snapshot: Snapshot;
      socket.on("error", reject).on("message", (data) => {
        const frame = JSON.parse(String(data)) as ServerFrame;
        if (frame.type === "closed") reject(new Error(frame.problem.detail));
        if (frame.type !== "event") return;
        if (frame.event.type === "snapshot") return resolve((snapshot = frame.event.snapshot));
        snapshot = applyEvent(snapshot, frame.event);
        this.#note(snapshot.conversationLog.at(-1), life);
      });
    });
  }

  /** Whether it was acknowledged. A refusal throws, and so does a receipt that differs from the first. */
  async send(messageId: string): Promise<boolean> {
    const body = { messageId, text: `Answer ${messageId}` };
    const receipt = await this.#call<{ turnId: string }>("POST", `${CONVERSATION}/messages`, body);
    const first = this.receipts.get(messageId);
    if (!first) this.unanswered = receipt ? null : messageId;
    if (!receipt) return false;
    if (first && first !== receipt.turnId) throw new Error(`${messageId} started a second turn.`);
    this.receipts.set(messageId, receipt.turnId);
    return true;
  }

  async hasArrived(messageId: string): Promise<boolean> {
    const reply = await this.#call<{ status: string }>(
      "POST",
      `${CONVERSATION}/messages/${messageId}/inspect`,
    );
    return reply!.status === "accepted";
  }

  async read(query = "limit=1"): Promise<Snapshot> {
    return (await this.#call<Snapshot>("GET", `${CONVERSATION}?${query}`))!;
  }

  async readAll(before?: string): Promise<Turn[]> {
    const page = await this.read(`limit=100${before ? `&beforeTurnId=${before}` : ""}`);
    const next = page.pagination.nextBeforeTurnId;
    return [...(next ? await this.readAll(next) : []), ...page.conversationLog];
  }

  #note(turn: Turn | undefined, life: number): void {
    this.lastHeardAt = performance.now();
    if (!turn) return;
    const sightings = this.seen.get(turn.turnId) ?? [];
    sightings.push({ life, at: this.lastHeardAt, length: answerOf(turn).length });
    this.seen.set(turn.turnId, sightings);
  }

  /** Null if the connection was cut. */
  async #call<Reply>(method: string, path: string, body?: object): Promise<Reply | null> {
    const headers = {
      ...(this.#token && { authorization: `Bearer ${this.#token}` }),
      ...(body && { "content-type": "application/json" }),
    };
    const reply = await fetch(this.#endpoint + path, { method, headers, body: JSON.stringify(body) })
      .then(async (response) => ({ ok: response.ok, text: await response.text() }))
      .catch(() => null);
    if (reply && !reply.ok) throw new Error(`${method} ${path} was refused: ${reply.text}`);
    return reply && (JSON.parse(reply.text) as Reply);
  }
}
