import { html, nothing, type CSSResult, type ReactiveController, type TemplateResult } from "lit";
import type { ToolCall, ToolMessage, Turn } from "../../../transport/src/protocol/conversation.js";
import { callsOf } from "../../../transport/src/store/calls.js";
import type { RetainedConversation } from "../../../transport/src/store/retained.js";
import { isAsking } from "../questions/asked.js";
import type { View as LoadedView } from "../shared/lazy-view.js";
import { fill } from "../shared/strings.js";
import { Words } from "../shared/words.js";
import type { Announcer } from "../transcript/announcer.js";
import type { AssistantTranscript } from "../transcript/transcript.js";
import type { View } from "../transcript/view.js";
import { renderCard } from "./card.js";
import { Decision } from "./decision.js";
import { titleOf } from "./describe.js";
import { toolStrings, type ToolStrings } from "./strings.js";
import { styles } from "./styles.js";

/** The tool calls of a transcript. It loads with the first of them. */
export class Cards implements LoadedView, ReactiveController {
  readonly styles: CSSResult[] = styles;
  readonly #host: AssistantTranscript;
  readonly #announcer: Announcer;
  readonly #refresh: () => void;
  readonly #words: Words<ToolStrings>;
  /** These two are by call, and hold only calls that wait in `#conversation`. */
  readonly #decisions = new Map<string, Decision>();
  #announced = new Set<string>();
  #conversation: RetainedConversation | undefined;

  constructor(host: AssistantTranscript, announcer: Announcer, refresh: () => void) {
    this.#host = host;
    this.#announcer = announcer;
    this.#refresh = refresh;
    this.#words = new Words(host, toolStrings);
    host.addController(this);
  }

  /** All that it draws lies inside entries. */
  render(): typeof nothing {
    return nothing;
  }

  card(message: ToolMessage, view: View): TemplateResult {
    const { call } = message;
    const words = this.#words.value;
    const drawing = view.presenter?.tool(message);
    // No renderer can leave an approval without its buttons.
    if (call.waitingFor === "approval")
      return renderCard(call, words, view, { drawing, controls: this.#decisionOn(call, view).render(words) });
    return drawing ? html`<div class="own-call">${drawing}</div>` : renderCard(call, words, view);
  }

  /** The line under a turn that waits. */
  status(turn: Turn): TemplateResult {
    const words = this.#words.value;
    const calls = waitingIn(turn);
    const text = calls.some(({ waitingFor }) => waitingFor === "approval")
      ? words.waitingForApproval
      : calls.some(isAsking)
        ? words.waitingForAnswers
        : words.waitingForPage;
    return html`<div class="working awaiting" part="waiting">${text}</div>`;
  }

  hostUpdate(): void {
    const { conversation } = this.#host;
    const waiting = conversation === this.#conversation ? this.#waiting().map(({ callId }) => callId) : [];
    this.#conversation = conversation;
    for (const callId of this.#decisions.keys())
      if (!waiting.includes(callId)) this.#decisions.delete(callId);
    this.#announced = new Set(waiting.filter((callId) => this.#announced.has(callId)));
  }

  /** Says once that a call needs the person. */
  hostUpdated(): void {
    const words = this.#words.value;
    const needed = this.#waiting().filter((call) => call.waitingFor === "approval" || isAsking(call));
    const news = needed.findLast(({ callId }) => !this.#announced.has(callId));
    if (!news) return;
    for (const { callId } of needed) this.#announced.add(callId);
    // Calls come in quick succession, and each announcement takes the place of the last.
    const sentences = needed.map((call) =>
      call.waitingFor === "approval"
        ? fill(words.approvalAnnouncement, { title: titleOf(call, words) })
        : words.waitingForAnswers,
    );
    if (this.#announcer.takes(news)) this.#announcer.say([...new Set(sentences)].join("\n"));
  }

  #waiting(): ToolCall[] {
    return waitingIn(this.#host.conversation?.$snapshot.get()?.conversationLog.at(-1));
  }

  #decisionOn({ callId }: ToolCall, { conversation }: View): Decision {
    const decision = this.#decisions.get(callId) ?? new Decision(conversation, callId, this.#refresh);
    this.#decisions.set(callId, decision);
    return decision;
  }
}

function waitingIn(turn: Turn | undefined): ToolCall[] {
  return callsOf(turn).filter(({ waitingFor }) => waitingFor);
}
