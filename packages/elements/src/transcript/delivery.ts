import { html, nothing, type TemplateResult } from "lit";
import type { Turn } from "../../../transport/src/protocol/conversation.js";
import type { Delivery } from "../../../transport/src/store/retained.js";
import { alertIcon, clockIcon, icon } from "../shared/icons.js";
import { button } from "./button.js";
import type { View } from "./view.js";

/** How far a message has got, and what can be done about it. `turn` is the one that it is to replace. */
export function renderDelivery(delivery: Delivery, view: View, turn?: Turn): TemplateResult | typeof nothing {
  const { conversation, strings, focusComposer } = view;
  const { messageId, regenerates } = delivery;
  const edit = async (): Promise<unknown> =>
    turn ? view.edit(turn, delivery.text) : (await conversation.edit(messageId)) && focusComposer();
  const withdrawals = [
    regenerates ? nothing : button(strings.edit, edit),
    button(strings.discard, async () => (await conversation.discard(messageId)) && focusComposer()),
  ];
  switch (delivery.state) {
    case "accepted":
      return nothing;
    case "sending":
      return delivery.waiting
        ? note("waiting", clockIcon, strings.waitingToSend, withdrawals)
        : html`<div class="sending" part="delivery">${strings.sending}</div>`;
    case "failed": {
      const { problem } = delivery;
      const cause = view.isOutdated(problem) ? strings.refusedEarlier : view.problem(problem);
      // It belongs to the conversation that was deleted, so the server would refuse it for ever.
      const isHopeless = problem.code === "conversation_deleted";
      return note("failed", alertIcon, `${regenerates ? strings.notRegenerated : strings.notSent} ${cause}`, [
        isHopeless ? nothing : button(strings.retry, () => conversation.retry(messageId)),
        ...withdrawals,
      ]);
    }
    case "uncertain":
      return note("uncertain", alertIcon, strings.uncertain, [
        button(strings.checkDelivery, () => conversation.checkDelivery(messageId)),
      ]);
  }
}

function note(kind: string, outline: string, words: string, buttons: unknown[]): TemplateResult {
  return html`<div class="delivery ${kind}" part="delivery">
    <p role="alert">${icon(outline)}<bdi>${words}</bdi></p>
    <div class="buttons">${buttons}</div>
  </div>`;
}
