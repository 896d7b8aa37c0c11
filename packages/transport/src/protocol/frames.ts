// What the socket carries. Server-sent events carry the same server frames.
import * as v from "valibot";
import type { Notice } from "./conversation.js";
import type { ConversationEvent } from "./events.js";
import type { Placement } from "./operations.js";
import type { Problem } from "./problem.js";
import { eventSchema, noticeSchema, problemSchema, type Schema } from "./responses.js";

export const SUBPROTOCOL = "assistant.v1";
export const BEARER_PREFIX = "bearer.";

export interface SubscribeFrame extends Placement {
  type: "subscribe";
  /** The client's name for this subscription, which every frame of it carries. */
  id: string;
  /** Without one, it follows the scope's list, whose events say only that it is worth reading again. */
  conversationId?: string;
  /** Resumes after this event. Without one, a snapshot comes first. */
  cursor?: string;
  /** The actor that the page believes it is. */
  actorKey?: string;
}

export type ClientFrame = SubscribeFrame | { type: "unsubscribe"; id: string };

export type ServerFrame =
  | { type: "event"; id: string; event: ConversationEvent }
  | { type: "notice"; id: string; notice: Notice }
  // With no id, the whole connection is at fault.
  | { type: "closed"; id?: string; problem: Problem }
  // Also confirms a subscription, once that has caught up.
  | { type: "heartbeat"; cursors: { id: string; cursor: string }[] };

/** Its events are numbered on from the subscriber's cursor. Clients read them as events of an unknown type. */
export interface ListFrame {
  type: "event";
  id: string;
  event: { type: "list"; cursor: string };
}

export const serverFrameSchema: Schema<ServerFrame> = v.variant("type", [
  v.object({ type: v.literal("event"), id: v.string(), event: eventSchema }),
  v.object({ type: v.literal("notice"), id: v.string(), notice: noticeSchema }),
  v.object({ type: v.literal("closed"), id: v.optional(v.string()), problem: problemSchema }),
  v.object({
    type: v.literal("heartbeat"),
    cursors: v.array(v.object({ id: v.string(), cursor: v.string() })),
  }),
]);
