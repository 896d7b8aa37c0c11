import { html, nothing, type TemplateResult } from "lit";
import type { Delivery } from "../../../transport/src/store/retained.js";
import { alertIcon, clockIcon, icon } from "../shared/icons.js";
import { button } from "./button.js";
import type { View } from "./view.js";

/** How far a message has got, and what can be done about it. */
export function renderDelivery(delivery: Delivery, view: View): TemplateResult | typeof nothing {
  const { conversation, strings, focusComposer } = view;
  const { messageId } = delivery;
  const withdrawals = [
    button(strings.edit, async () => (await conversation.edit(messageId)) && focusComposer()),
    button(strings.discard, async () => (await conversation.discard(messageId)) && focusComposer()),
  ];
  switch (delivery.state) {
    case "accepted":
      return nothing;
    case "sending":
      return delivery.waiting
        ? note("waiting", clockIcon, strings.waitingToSend, withdrawals)
        : html`<div class="delivery sending" part="delivery">${strings.sending}</div>`;
    case "failed":
      return note("failed", alertIcon, `${strings.notSent} ${delivery.problem.detail}`, [
        button(strings.retry, () => conversation.retry(messageId)),
        ...withdrawals,
      ]);
    case "uncertain":
      return note("uncertain", alertIcon, strings.uncertain, [
        button(strings.checkDelivery, () => conversation.checkDelivery(messageId)),
      ]);
  }
}

function note(kind: string, outline: string, words: string, buttons: TemplateResult[]): TemplateResult {
  return html`<div class="delivery ${kind}" part="delivery">
    <p role="alert">${icon(outline)}${words}</p>
    <div class="buttons">${buttons}</div>
  </div>`;
}
