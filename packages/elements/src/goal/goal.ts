import { css, html, nothing, type CSSResultGroup } from "lit";
import { property } from "lit/decorators.js";
import type { GoalCommand } from "../../../transport/src/protocol/operations.js";
import { ConversationPart } from "../shared/conversation-part.js";
import { define } from "../shared/define.js";
import { icon } from "../shared/icons.js";
import { LazyView } from "../shared/lazy-view.js";
import { baseStyles, buttonStyles } from "../shared/theme.js";
import { Words } from "../shared/words.js";
import { goalButtonStrings } from "./button-strings.js";
import type { GoalStrings } from "./strings.js";
import type { GoalView } from "./view.js";

const targetIcon = "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM12 9a3 3 0 1 0 0 6 3 3 0 0 0 0-6z";

const button = css`
  .opener {
    min-width: 36px;
    min-height: 36px;
    border-radius: calc(var(--_radius) * 1.5);
  }
  .opener span {
    display: flex;
  }
`;

/**
 * A button that shows how the conversation's goal is faring, and opens a panel to set, pause, resume or
 * cancel it. It takes no room where the server offers no goals.
 * @csspart goal-button - The button.
 * @csspart goal-light - The light in it.
 * @csspart goal-clock - How long the goal has been active.
 * @csspart goal-panel - The `<dialog>`.
 * @csspart goal-action - A button in the panel.
 * @fires assistant-goal-change - The server has taken a command given here. `detail` has `conversationId` and `action`.
 */
export class AssistantGoal extends ConversationPart {
  static override styles: CSSResultGroup = [baseStyles, buttonStyles, button];

  /** Replaces any of its words. */
  @property({ attribute: false }) strings: Partial<GoalStrings> | undefined;

  readonly #words = new Words(this, goalButtonStrings);
  readonly #snapshot = this.watch(
    (conversation) => conversation.$snapshot,
    (snapshot) => [snapshot?.capabilities, snapshot?.goal],
  );
  // Most conversations never have a goal, so only the button is in the first script.
  readonly #view = new LazyView<GoalView>(this, async () => new (await import("./view.js")).GoalView(this));

  protected override render(): unknown {
    const { goal, capabilities } = this.#snapshot.value ?? {};
    if (!goal && !capabilities?.goals) return nothing;
    const { goal: title, setGoal } = this.#words.value;
    return html`<button
        class="icon-button opener ${goal?.status}"
        part="goal-button"
        aria-haspopup="dialog"
        title=${goal ? title : setGoal}
        @click=${() => this.#view.load().then((view) => view.open(), reportError)}
      >
        <span part="goal-light">${icon(targetIcon)}</span>${this.#view.view?.summary()}
      </button>
      ${this.#view.render(!!goal)}`;
  }
}

define("assistant-goal", AssistantGoal);

declare global {
  interface HTMLElementTagNameMap {
    "assistant-goal": AssistantGoal;
  }
  interface GlobalEventHandlersEventMap {
    "assistant-goal-change": CustomEvent<{ conversationId: string; action: GoalCommand["action"] }>;
  }
}
