/** The words of `<assistant-goal>` that show before its panel has loaded. */
export interface GoalButtonStrings {
  goal: string;
  setGoal: string;
}

export const goalButtonStrings: Readonly<GoalButtonStrings> = { goal: "Goal", setGoal: "Set a goal" };
