import * as v from "valibot";
import type { ClientFrame, SubscribeFrame } from "../../../transport/src/protocol/frames.js";
import { MAX_SUBSCRIPTIONS } from "../../../transport/src/protocol/limits.js";
import { idSchema, tokenSchema } from "../../../transport/src/protocol/requests.js";
import type { Schema } from "../../../transport/src/protocol/responses.js";

export const MAX_FRAME_BYTES = 16_384;

const subscribe = v.strictObject({
  type: v.literal("subscribe"),
  id: idSchema,
  conversationId: v.optional(idSchema),
  cursor: v.optional(tokenSchema),
  actorKey: v.optional(tokenSchema),
  surface: v.optional(idSchema),
  workspace: v.optional(idSchema),
});

export const clientFrameSchema: Schema<ClientFrame> = v.variant("type", [
  subscribe,
  v.strictObject({ type: v.literal("unsubscribe"), id: idSchema }),
]);

/** The body of a request for server-sent events. */
export const streamRequestSchema: Schema<{ subscriptions: SubscribeFrame[] }> = v.strictObject({
  subscriptions: v.pipe(
    v.array(v.strictObject({ ...subscribe.entries, type: v.optional(v.literal("subscribe"), "subscribe") })),
    v.minLength(1, "must not be empty"),
    v.maxLength(MAX_SUBSCRIPTIONS, `must hold at most ${MAX_SUBSCRIPTIONS}`),
  ),
});
