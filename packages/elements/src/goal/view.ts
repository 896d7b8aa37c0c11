import { html, nothing, type CSSResult, type TemplateResult } from "lit";
import type { Goal } from "../../../transport/src/protocol/conversation.js";
import { MAX_OBJECTIVE_LENGTH } from "../../../transport/src/protocol/limits.js";
import type { GoalCommand } from "../../../transport/src/protocol/operations.js";
import { retainGoal, type GoalRequest, type RetainedGoal } from "../../../transport/src/store/goal.js";
import { asksToSend, isComposing, keepFromPage } from "../composer/keys.js";
import { emit } from "../shared/emit.js";
import { Hold } from "../shared/hold.js";
import type { View } from "../shared/lazy-view.js";
import { keepPanelBeside } from "../shared/panel-placement.js";
import { Watch } from "../shared/watch.js";
import { Words } from "../shared/words.js";
import { formatActiveTime, tickWhileActive } from "./clock.js";
import type { AssistantGoal } from "./goal.js";
import { describeStatus, isSpent, renderPanel, type Fields } from "./panel.js";
import { goalStrings, type GoalStrings } from "./strings.js";
import { styles } from "./styles.js";

const BLANK: Fields = { objective: "", tokenBudget: "" };

export class GoalView implements View {
  readonly styles: CSSResult[] = styles;
  readonly #host: AssistantGoal;
  readonly #held: Hold<RetainedGoal>;
  readonly #request: Watch<GoalRequest>;
  readonly #words: Words<GoalStrings>;
  #isOpen = false;
  /** They outlast a closing of the panel, so a stray press loses nothing. */
  #fields = BLANK;
  /** The conversation that the panel and its fields are for. */
  #shownFor: unknown;

  constructor(host: AssistantGoal) {
    this.#host = host;
    this.#held = new Hold(host, retainGoal);
    this.#request = new Watch(host, () => this.#held.value?.$request);
    this.#words = new Words(host, goalStrings);
    this.#shownFor = host.conversation;
    host.addController({
      hostUpdate: () => this.#forgetOthers(),
      hostUpdated: () => this.#showPanel(),
      hostDisconnected: () => this.#close(),
    });
    host.addController(keepPanelBeside(host));
    host.addController(tickWhileActive(host, () => this.#goal));
    new Watch(
      host,
      () => host.conversation?.$snapshot,
      (snapshot) => {
        // At once, since the next actor's snapshot may be there by the next render.
        if (!snapshot) this.#startAfresh();
        return [];
      },
    );
  }

  open(): void {
    this.#isOpen = true;
    this.#host.requestUpdate();
  }

  /** What the button says beside its light. */
  summary(): TemplateResult | typeof nothing {
    const goal = this.#goal;
    if (!goal) return nothing;
    // Unspoken, or the name of a focused button would be read out every second.
    return html`<bdi class="status">${describeStatus(goal, this.#words.value)}</bdi>
      <span part="goal-clock" aria-hidden="true">${formatActiveTime(goal, this.#words.locale)}</span>`;
  }

  render(): TemplateResult {
    const goal = this.#goal;
    const status = html`<div class="visually-hidden" role="status">
      ${goal && describeStatus(goal, this.#words.value)}
    </div>`;
    // Behind a modal dialog, the status would not be heard.
    return html`${this.#isOpen ? nothing : status}
      <dialog
        part="goal-panel"
        aria-labelledby="title"
        @close=${this.#onClosed}
        @mousedown=${this.#onPress}
        @keydown=${this.#onKeyDown}
        @keypress=${keepFromPage}
        @keyup=${keepFromPage}
      >
        ${this.#isOpen ? [this.#content(), status] : nothing}
      </dialog>`;
  }

  #content(): TemplateResult {
    return renderPanel({
      goal: this.#goal,
      request: this.#request.value ?? { state: "idle" },
      capabilities: this.#host.conversation?.$snapshot.get()?.capabilities ?? {},
      fields: this.#fields,
      words: this.#words,
      type: (change) => {
        this.#fields = { ...this.#fields, ...change };
        this.#host.requestUpdate();
      },
      command: (action) => void this.#command(action),
      close: () => this.#close(),
    });
  }

  get #goal(): Goal | null {
    return this.#held.value?.$goal.get() ?? null;
  }

  get #panel(): HTMLDialogElement | null {
    return this.#host.renderRoot.querySelector("dialog");
  }

  async #command(action: GoalCommand["action"]): Promise<void> {
    const [held, conversationId] = [this.#held.value, this.#host.conversation?.conversationId];
    if (!held || !(await this.#send(held, action))) return;
    emit(this.#host, "assistant-goal-change", { conversationId, action });
    if (held !== this.#held.value) return;
    if (action === "set" || action === "resume") this.#fields = BLANK;
    this.#close();
  }

  async #send(held: RetainedGoal, action: GoalCommand["action"]): Promise<boolean> {
    const goal = this.#goal;
    const objective = this.#fields.objective.trim();
    const tokenBudget = Number(this.#fields.tokenBudget) || undefined;
    if (action === "resume") return held.resume(goal && isSpent(goal) ? { tokenBudget } : {});
    if (action !== "set") return held[action]();
    if (objective && objective.length <= MAX_OBJECTIVE_LENGTH) return held.set({ objective, tokenBudget });
    this.#panel?.querySelector("textarea")?.focus();
    return false;
  }

  #forgetOthers(): void {
    const { conversation } = this.#host;
    if (this.#shownFor !== conversation) this.#startAfresh();
    this.#shownFor = conversation;
  }

  #startAfresh(): void {
    this.#fields = BLANK;
    this.#isOpen = false;
  }

  #close(): void {
    this.#isOpen = false;
    this.#panel?.close();
    this.#host.requestUpdate();
  }

  #showPanel(): void {
    const panel = this.#panel;
    if (!panel) this.#isOpen = false;
    if (!panel || panel.open === this.#isOpen) return;
    if (!this.#isOpen) return panel.close();
    panel.showModal();
    panel.querySelector<HTMLElement>(this.#goal ? ".primary" : "textarea")?.focus();
  }

  /** The event comes a task after the closing, and by then the panel may be open again. */
  readonly #onClosed = (): void => {
    if (!this.#panel?.open) this.#close();
  };

  readonly #onPress = (event: MouseEvent): void => {
    if (event.target !== event.currentTarget) return;
    event.preventDefault();
    this.#close();
  };

  readonly #onKeyDown = (event: KeyboardEvent): void => {
    // Escape too, which would also close a launcher or a dialog around it.
    event.stopPropagation();
    const { target } = event;
    if (event.key === "Escape" && !isComposing(event)) {
      event.preventDefault();
      this.#close();
    } else if (target instanceof HTMLTextAreaElement && asksToSend(event, "modifier-enter")) {
      event.preventDefault();
      target.form?.requestSubmit();
    }
  };
}
