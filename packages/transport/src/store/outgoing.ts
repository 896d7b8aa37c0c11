// A message on its way to the server, as the outbox holds it and as the browser stores it.
import * as v from "valibot";
import { isPlainObject, type JsonObject } from "../protocol/json.js";
import { isAssistantError, messageOf, type Problem } from "../protocol/problem.js";
import { attachmentsSchema, problemSchema, type Schema } from "../protocol/responses.js";
import type { Delivery, OutgoingMessage } from "./retained.js";

export type Status =
  // `preparing` waits for the application's own work; `held` for its turn and a connection.
  | { state: "preparing" | "held" | "sending" | "uncertain" }
  | { state: "accepted"; turnId: string }
  | { state: "failed"; problem: Problem }
  // Only ever stored, to tell other tabs.
  | { state: "gone" };

export interface Outgoing {
  message: OutgoingMessage;
  status: Status;
  /** The conversation's generation when it was written, once that is known. */
  generation?: number;
  /** Whether a copy may ever have reached the server. */
  left?: boolean;
  /** Whether the application's work has still to succeed. */
  unprepared?: boolean;
  /** The text that stays in the draft, as its files do, until it is accepted. */
  inDraft?: string;
  /** Whether the server is to take the content from the turn that it replaces. */
  regenerates?: boolean;
}

const flag = v.optional(v.boolean());

export const outgoingSchema: Schema<Outgoing> = v.object({
  message: v.object({
    messageId: v.string(),
    text: v.string(),
    attachments: v.optional(attachmentsSchema),
    at: v.string(),
    replacesTurnId: v.optional(v.string()),
    steer: flag,
    data: v.optional(v.custom<JsonObject>(isPlainObject)),
  }),
  status: v.variant("state", [
    v.object({ state: v.picklist(["preparing", "held", "sending", "uncertain", "gone"]) }),
    v.object({ state: v.literal("accepted"), turnId: v.string() }),
    v.object({ state: v.literal("failed"), problem: problemSchema }),
  ]),
  generation: v.optional(v.number()),
  left: flag,
  unprepared: flag,
  regenerates: flag,
  inDraft: v.optional(v.string()),
});

export function isUnderWay({ status: { state } }: Outgoing): boolean {
  return state === "preparing" || state === "held" || state === "sending";
}

export function isFinal({ status: { state } }: Outgoing): boolean {
  return state === "accepted" || state === "gone";
}

export function toDelivery({ message: content, status, regenerates }: Outgoing, offline: boolean): Delivery {
  const message = { ...content, ...(regenerates && { regenerates }) };
  if (status.state === "accepted" || status.state === "failed") return { ...message, ...status };
  if (status.state === "uncertain") return { ...message, state: "uncertain" };
  return { ...message, state: "sending", waiting: offline && status.state === "held" };
}

export function problemOf(error: unknown): Problem {
  return isAssistantError(error) ? error.problem : { code: "unexpected_error", detail: messageOf(error) };
}

/** Only a refusal shows that a message did not arrive. A broken connection or a proxy's 502 does not. */
export function isRefusal({ code, status = 500 }: Problem): boolean {
  return (
    (status >= 400 && status < 500 && status !== 408) || code === "shutting_down" || code === "save_failed"
  );
}
