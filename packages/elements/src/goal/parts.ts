/** Every `part` of `<assistant-goal>`, for the element around it to forward. */
export const goalParts: string[] = ["goal-button", "goal-light", "goal-clock", "goal-panel", "goal-action"];
