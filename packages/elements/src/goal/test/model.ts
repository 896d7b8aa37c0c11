import type { ScriptedRun } from "../../../../server-kit/src/testing/scripted-engine.js";

export function reportGoal(run: ScriptedRun, status: "complete" | "blocked", summary: string): void {
  run.call("report_goal", { status, summary }).finish();
}

/** Ends the turn with this many tokens used. */
export function spend(run: ScriptedRun, outputTokens: number): void {
  run.say("I have made a start.").emit({ type: "finish", usage: { outputTokens } });
}
