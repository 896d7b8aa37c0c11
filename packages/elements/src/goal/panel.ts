// What the goal's panel shows: the goal as it stands, and what can be done next.
import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import type { Capabilities, Goal } from "../../../transport/src/protocol/conversation.js";
import { MAX_OBJECTIVE_LENGTH } from "../../../transport/src/protocol/limits.js";
import type { GoalCommand } from "../../../transport/src/protocol/operations.js";
import type { GoalRequest } from "../../../transport/src/store/goal.js";
import { closeIcon, icon } from "../shared/icons.js";
import { fill } from "../shared/strings.js";
import type { Words } from "../shared/words.js";
import { formatActiveTime } from "./clock.js";
import type { GoalStrings } from "./strings.js";

/** What is typed and not yet sent. */
export interface Fields {
  objective: string;
  tokenBudget: string;
}

export interface Panel {
  goal: Goal | null;
  request: GoalRequest;
  capabilities: Capabilities;
  fields: Fields;
  words: Words<GoalStrings>;
  type: (change: Partial<Fields>) => void;
  command: (action: GoalCommand["action"]) => void;
  close: () => void;
}

const STATUS_WORDS = {
  active: "goalActive",
  paused: "goalPaused",
  complete: "goalComplete",
  blocked: "goalBlocked",
  usageLimited: "goalUsageLimited",
  budgetLimited: "goalBudgetLimited",
} as const;

export function describeStatus(goal: Goal, strings: GoalStrings): string {
  return strings[STATUS_WORDS[goal.status]];
}

export function renderPanel(panel: Panel): TemplateResult {
  const { goal, request, capabilities, words, command } = panel;
  const strings = words.value;
  const main = mainActionOf(panel);
  const busy = request.state === "sending";
  const problem = request.state === "failed" ? words.problem(request.problem) : "";
  const raises = main?.action === "resume" && !!goal && isSpent(goal);
  function onSubmit(event: Event): void {
    event.preventDefault();
    if (main) command(main.action);
  }
  return html`<form @submit=${onSubmit}>
    <div class="head">
      <h2 id="title">${goal ? describeStatus(goal, strings) : strings.setGoal}</h2>
      <button type="button" class="icon-button" aria-label=${strings.goalClose} @click=${panel.close}>
        ${icon(closeIcon)}
      </button>
    </div>
    <div class="scroller" role="group" aria-labelledby="title" tabindex=${goal ? 0 : nothing}>
      ${goal ? renderGoal(goal, words) : nothing} ${main?.action === "set" ? objectiveField(panel) : nothing}
      ${raises ? budgetField(panel, strings.goalNewBudget, goal.tokensUsed) : nothing}
      ${main?.action === "set" && capabilities.goalBudgets ? budgetField(panel, strings.goalBudget) : nothing}
    </div>
    <p class="note problem" role="alert" .textContent=${problem}></p>
    <div class="foot">
      <button
        type="button"
        class="button"
        part="goal-action"
        ?hidden=${!goal || goal.status === "complete"}
        aria-disabled=${busy}
        @click=${() => command("cancel")}
      >
        ${strings.goalCancel}
      </button>
      <button class="button primary" part="goal-action" ?hidden=${!main} aria-disabled=${busy}>
        ${main?.label}
      </button>
    </div>
  </form>`;
}

/** Someone who may not set a goal working may still see another's, and stop it. */
function mainActionOf({
  goal,
  capabilities,
  words: { value: strings },
}: Panel): { action: GoalCommand["action"]; label: string } | undefined {
  if (goal?.status === "active") return { action: "pause", label: strings.goalPause };
  if (!capabilities.goals) return undefined;
  if (!goal || goal.status === "complete") return { action: "set", label: strings.goalStart };
  if (isSpent(goal)) return { action: "resume", label: strings.goalRaise };
  return {
    action: "resume",
    label: goal.turnsUsed < goal.maxTurns ? strings.goalResume : strings.goalMoreTurns,
  };
}

export function isSpent({ tokensUsed, tokenBudget = Infinity }: Goal): boolean {
  return tokensUsed >= tokenBudget;
}

function renderGoal(goal: Goal, words: Words<GoalStrings>): TemplateResult {
  const { value: strings, locale } = words;
  // The title has said as much.
  const reason = goal.reason && goal.reason.code !== "paused" ? words.problem(goal.reason) : "";
  function used(count: number, limit: number | undefined): string {
    const shown = count.toLocaleString(locale);
    return limit ? fill(strings.goalUsed, { count: shown, limit: limit.toLocaleString(locale) }) : shown;
  }
  const figures = [
    [strings.goalTime, formatActiveTime(goal, locale)],
    [strings.goalTurns, used(goal.turnsUsed, goal.maxTurns)],
    [strings.goalTokens, used(goal.tokensUsed, goal.tokenBudget)],
  ];
  return html`${reason ? html`<p class="reason" dir="auto">${reason}</p>` : nothing}
    <p class="objective" dir="auto">${goal.objective}</p>
    <dl>
      ${figures.map(
        ([name, figure]) =>
          html`<div>
            <dt class="note">${name}</dt>
            <dd>${figure}</dd>
          </div>`,
      )}
    </dl>`;
}

function objectiveField({ goal, fields, type, words: { value: strings, locale } }: Panel): TemplateResult {
  // Not `maxlength`, which would cut pasted text short without a word.
  const tooLong = fields.objective.trim().length > MAX_OBJECTIVE_LENGTH;
  const limit = MAX_OBJECTIVE_LENGTH.toLocaleString(locale);
  return html`<div>
    <label for="objective">${goal ? strings.goalNext : strings.goalObjective}</label>
    <textarea
      id="objective"
      class="field"
      rows="3"
      dir=${fields.objective ? "auto" : nothing}
      required
      aria-describedby="hint"
      aria-invalid=${tooLong}
      .value=${live(fields.objective)}
      @input=${(event: Event) => type({ objective: valueOf(event) })}
    ></textarea>
    <p id="hint" class=${tooLong ? "note fault" : "note"} aria-live="polite">
      ${tooLong ? fill(strings.goalTooLong, { limit }) : strings.goalHint}
    </p>
  </div>`;
}

/** With `used`, it must be filled in with more than that. */
function budgetField({ fields, type }: Panel, label: string, used?: number): TemplateResult {
  return html`<div>
    <label for="budget">${label}</label>
    <input
      id="budget"
      class="field"
      type="number"
      inputmode="numeric"
      min=${(used ?? 0) + 1}
      ?required=${used !== undefined}
      .value=${live(fields.tokenBudget)}
      @input=${(event: Event) => type({ tokenBudget: valueOf(event) })}
    />
  </div>`;
}

function valueOf({ target }: Event): string {
  return (target as HTMLInputElement).value;
}
