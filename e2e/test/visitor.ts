import { expect, vi } from "vitest";
import { isSettled, type Snapshot, type Turn } from "../../packages/transport/src/protocol/conversation.js";

export interface Visitor {
  send(text: string, conversationId?: string): Promise<Response>;
  /** Resolves to the newest turn once `condition` holds of it. */
  turn(condition: (turn: Turn) => boolean, conversationId?: string): Promise<Turn>;
  ask(text: string, conversationId?: string): Promise<Turn>;
}

/** A new anonymous visitor who uses the HTTP routes. */
export async function visit(url: string): Promise<Visitor> {
  const { token } = await (await fetch(`${url}/assistant/visitors`, { method: "POST" })).json();
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  const visitor: Visitor = {
    send(text, id = "default") {
      const body = JSON.stringify({ messageId: crypto.randomUUID(), text });
      return fetch(`${url}/assistant/conversations/${id}/messages`, { method: "POST", headers, body });
    },
    turn: (condition, id = "default") =>
      vi.waitUntil(
        async () => {
          const response = await fetch(`${url}/assistant/conversations/${id}`, { headers });
          const turn = ((await response.json()) as Snapshot).conversationLog.at(-1);
          return turn && condition(turn) && turn;
        },
        { timeout: 30_000, interval: 25 },
      ),
    async ask(text, id) {
      const response = await visitor.send(text, id);
      expect(response.status).toBe(202);
      const { turnId } = await response.json();
      return visitor.turn((turn) => turn.turnId === turnId && isSettled(turn), id);
    },
  };
  return visitor;
}

export function textOf(turn: Turn, role: string): string {
  return turn.messages.map((message) => (message.role === role ? message.text : "")).join("");
}
