// What sets a turn apart from one that simply answers a person's message.
import { html, type TemplateResult } from "lit";
import type { Turn } from "../../../transport/src/protocol/conversation.js";
import type { View } from "./view.js";

export function renderOrigin({ origin, steersTurnId }: Turn, { strings }: View): TemplateResult | undefined {
  const words = origin === "user" ? steersTurnId && strings.steeringTurn : strings[`${origin}Turn`];
  return words ? html`<p class="origin" part="turn-origin">${words}</p>` : undefined;
}

/** Whether it ended to make way for a message, whose turn then gives the answer. */
export function wasSteered({ turnId }: Turn, { conversation }: View): boolean {
  const { conversationLog = [], queue = [] } = conversation.$snapshot.get() ?? {};
  const next = conversationLog.find(({ parentTurnId }) => parentTurnId === turnId);
  return (next ? [next] : queue).some(({ steersTurnId }) => steersTurnId);
}

export function renderInterimReply({ turnId }: Turn, { interimReply }: View): TemplateResult | undefined {
  if (interimReply?.turnId !== turnId) return undefined;
  return html`<div class="message commentary" part="message message-interim" role="status" dir="auto">
    ${interimReply.text}
  </div>`;
}
