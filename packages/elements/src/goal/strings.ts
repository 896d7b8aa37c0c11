import { goalButtonStrings, type GoalButtonStrings } from "./button-strings.js";

/** Every word of `<assistant-goal>`. */
export interface GoalStrings extends GoalButtonStrings {
  goalActive: string;
  goalPaused: string;
  goalComplete: string;
  goalBlocked: string;
  goalUsageLimited: string;
  goalBudgetLimited: string;
  goalObjective: string;
  /** Takes the place of `goalObjective` under a goal that is complete. */
  goalNext: string;
  goalHint: string;
  /** `{limit}` stands for a number of characters. */
  goalTooLong: string;
  goalBudget: string;
  goalNewBudget: string;
  goalTime: string;
  goalTurns: string;
  goalTokens: string;
  /** `{count}` is what is used of `{limit}`. */
  goalUsed: string;
  goalStart: string;
  goalPause: string;
  goalResume: string;
  goalRaise: string;
  goalMoreTurns: string;
  goalCancel: string;
  goalClose: string;
}

export const goalStrings: Readonly<GoalStrings> = {
  ...goalButtonStrings,
  goalActive: "Goal active",
  goalPaused: "Goal paused",
  goalComplete: "Goal complete",
  goalBlocked: "Goal blocked",
  goalUsageLimited: "Usage limit reached",
  goalBudgetLimited: "Budget used up",
  goalObjective: "What should the assistant achieve?",
  goalNext: "Next goal",
  goalHint: "It works turn after turn until it is done, needs you or reaches a limit.",
  goalTooLong: "A goal may have {limit} characters. Shorten it.",
  goalBudget: "Token budget (optional)",
  goalNewBudget: "New token budget",
  goalTime: "Time",
  goalTurns: "Turns",
  goalTokens: "Tokens",
  goalUsed: "{count} of {limit}",
  goalStart: "Start",
  goalPause: "Pause",
  goalResume: "Resume",
  goalRaise: "Raise and resume",
  goalMoreTurns: "Allow more turns",
  goalCancel: "Cancel goal",
  goalClose: "Close",
};
