import type { StoryObj } from "@storybook/web-components-vite";
import { reportGoal, spend } from "../../packages/elements/src/goal/test/model.js";
import { button, part, textOf, until } from "../../packages/elements/src/test/dom.js";
import { problemResponse } from "../../packages/elements/src/test/server.js";
import type { ScriptedRun } from "../../packages/server-kit/src/testing/scripted-engine.js";
import { retainGoal, type RetainedGoal } from "../../packages/transport/src/index.js";
import { onServer } from "./on-server.js";
import { scene, type Stage } from "./scene.js";

export default { title: "Goal", component: "assistant-goal" };

const objective =
  "Plan a weekend in Bergen for two, with trains, a hotel near the harbour and one good museum.";

async function openPanel({ root }: Stage): Promise<void> {
  (await part(root, "goal-button")).click();
  await part(root, "goal-panel");
}

/** Sets the goal, and lets `step` take its first turn to the status that is named. */
function reaching(
  status: string,
  step: (run: ScriptedRun, stage: Stage, goal: RetainedGoal) => unknown,
  then: (stage: Stage) => Promise<unknown> = openPanel,
): StoryObj {
  return scene({
    async act(stage) {
      const goal = retainGoal(stage.conversation);
      await goal.set({ objective, tokenBudget: 40_000 });
      await until(() => goal.$goal.get());
      await step(await stage.server.engine.next(), stage, goal);
      await until(() => textOf(stage.root).includes(status));
      await then(stage);
      goal.release();
    },
  });
}

async function secondTurn(run: ScriptedRun, { server }: Stage): Promise<void> {
  spend(run, 12_400);
  (await server.engine.next()).say("The morning train has seats, so next I am comparing hotels near");
}

const reporting =
  (status: "complete" | "blocked", summary: string) =>
  async (run: ScriptedRun, { server }: Stage) => {
    reportGoal(run, status, summary);
    (await server.engine.next()).say(summary).finish();
  };

export const None: StoryObj = scene({ act: ({ root }) => part(root, "goal-button") });

export const Form: StoryObj = scene({ act: openPanel });

export const Working: StoryObj = reaching("Goal active", secondTurn, ({ root, conversation }) => {
  conversation.$draft.set("Nothing above 150 a night");
  return button(root, "Steer");
});

export const Active: StoryObj = reaching("Goal active", secondTurn);

export const Paused: StoryObj = reaching("Goal paused", (run, _stage, goal) =>
  goal.pause().then(() => spend(run, 12_400)),
);

export const Stopped: StoryObj = reaching("Goal paused", (_run, { conversation }) => conversation.cancel());

export const Blocked: StoryObj = reaching(
  "Goal blocked",
  reporting("blocked", "Which weekend do you have in mind?"),
);

export const UsageLimited: StoryObj = reaching("Usage limit reached", (run) =>
  run.finish({ code: "provider_quota", detail: "The model's account has no credit left." }),
);

export const OutOfTokens: StoryObj = reaching("Budget used up", (run) => spend(run, 41_250));

export const OutOfTurns: StoryObj = onServer(
  { runtime: { limits: { goalTurns: 1 } } },
  reaching("Budget used up", (run) => spend(run, 12_400)),
);

export const Complete: StoryObj = reaching(
  "Goal complete",
  reporting("complete", "The trains, the hotel and the museum are in your plan."),
);

export const Refused: StoryObj = reaching("Goal active", secondTurn, async (stage) => {
  stage.server.intercept = () => problemResponse(403, "forbidden", "Only staff may change this goal.");
  await openPanel(stage);
  (await button(stage.root, "Pause")).click();
  await until(() => textOf(stage.root).includes("Only staff"));
  stage.server.intercept = undefined;
});
