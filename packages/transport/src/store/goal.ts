// A conversation's goal, and the commands that change it. It follows events, and never polls.
import { atom, computed, type ReadableAtom } from "nanostores";
import type { Goal } from "../protocol/conversation.js";
import type { GoalCommand } from "../protocol/operations.js";
import { AssistantError, type Problem } from "../protocol/problem.js";
import { extensionOf } from "./extension.js";
import { whileHeld, type Holders } from "./holders.js";
import { isRefusal, problemOf } from "./outgoing.js";
import type { RetainedConversation } from "./retained.js";
import type { State } from "./state.js";

/** How the latest command is faring. */
export type GoalRequest =
  | { state: "idle" }
  | { state: "sending"; action: GoalCommand["action"] }
  | { state: "failed"; action: GoalCommand["action"]; problem: Problem };

/**
 * Each command is meant for the goal in `$goal`, and resolves to whether the server took it. None rejects,
 * and one that is given while another is on its way is not sent.
 */
export interface RetainedGoal {
  readonly $goal: ReadableAtom<Goal | null>;
  readonly $request: ReadableAtom<GoalRequest>;
  set(goal: { objective: string; tokenBudget?: number }): Promise<boolean>;
  /** Lets the working turn finish. */
  pause(): Promise<boolean>;
  /** A `tokenBudget` takes the place of the goal's own. */
  resume(change?: { tokenBudget?: number }): Promise<boolean>;
  /** Stops the goal's working turn, and removes the goal. */
  cancel(): Promise<boolean>;
  release(): void;
}

type Content = Pick<GoalCommand, "action" | "objective" | "tokenBudget">;

interface SharedGoal extends Pick<RetainedGoal, "$goal" | "$request"> {
  holders: Holders;
  command(content: Content): Promise<boolean>;
}

const IDLE: GoalRequest = { state: "idle" };

export function retainGoal(conversation: RetainedConversation): RetainedGoal {
  const { $goal, $request, holders, command } = extensionOf(conversation, "goal controls", shareGoal);
  return {
    $goal,
    $request,
    set: (goal) => command({ action: "set", objective: goal?.objective, tokenBudget: goal?.tokenBudget }),
    pause: () => command({ action: "pause" }),
    resume: (change) => command({ action: "resume", tokenBudget: change?.tokenBudget }),
    cancel: () => command({ action: "cancel" }),
    release: holders.hold(),
  };
}

function shareGoal(state: State): SharedGoal {
  const { $snapshot, backend, conversationId } = state;
  const $goal = computed($snapshot, (snapshot) => snapshot?.goal ?? null);
  const $request = atom(IDLE);
  /** What a command is given in. The counts change with every turn, and are no part of it. */
  const $situation = computed($snapshot, (snapshot) => {
    const { id, status, tokenBudget } = snapshot?.goal ?? {};
    return JSON.stringify([state.era, snapshot?.generation, id, status, tokenBudget]);
  });
  /** A command that may have arrived. Given again, it goes under the same id. */
  let inDoubt: { fingerprint: string; messageId: string } | undefined;

  async function deliver(input: GoalCommand): Promise<Problem | undefined> {
    try {
      if (!backend.updateGoal)
        throw new AssistantError({ code: "unsupported", status: 400, detail: "This backend has no goals." });
      await backend.updateGoal({ conversationId, ...input });
      return undefined;
    } catch (error) {
      return problemOf(error);
    }
  }

  async function command(content: Content): Promise<boolean> {
    const { era, generation } = state;
    const { action } = content;
    const snapshot = $snapshot.get();
    if (!snapshot || $request.get().state === "sending") return false;
    if (!snapshot.goal && action !== "set") return false;
    const situation = $situation.get();
    const fingerprint = JSON.stringify(content);
    const messageId = inDoubt?.fingerprint === fingerprint ? inDoubt.messageId : state.page.createId();
    const expected = { expectedGoalId: snapshot.goal?.id ?? null, expectedSegmentId: snapshot.segmentId };
    const input = { ...content, ...expected, messageId, generation };
    $request.set({ state: "sending", action });
    let problem = await deliver(input);
    // The id makes a second try harmless, and its answer says what became of the first.
    if (problem && !isRefusal(problem) && era === state.era) problem = await deliver(input);
    const isOpen = problem && !isRefusal(problem) && situation === $situation.get();
    inDoubt = isOpen ? { fingerprint, messageId } : undefined;
    $request.set(problem && era === state.era ? { state: "failed", action, problem } : IDLE);
    return !problem;
  }

  function moveOn(): void {
    inDoubt = undefined;
    const request = $request.get();
    // That refusal can come before the change that it tells of.
    const explains = request.state === "failed" && request.problem.code === "goal_changed" && $snapshot.get();
    if (request.state === "failed" && !explains) $request.set(IDLE);
  }

  return { $goal, $request, command, holders: whileHeld(() => [$situation.subscribe(moveOn)]) };
}
