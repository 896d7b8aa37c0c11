import type { StoryObj } from "@storybook/web-components-vite";
import { html } from "lit";
import type { Renderers } from "../../packages/elements/src/index.js";
import { all, button, part, textOf, until } from "../../packages/elements/src/test/dom.js";
import { QUESTIONS, REFUND, shopTools } from "../../packages/elements/src/tools/test/shop-tools.js";
import type { ScriptedRun } from "../../packages/server-kit/src/testing/scripted-engine.js";
import type { Json } from "../../packages/transport/src/index.js";
import { onServer } from "./on-server.js";
import { scene, type Stage } from "./scene.js";

export default { title: "Tool cards", component: "assistant-transcript" };

function calling(
  answer: (run: ScriptedRun) => unknown,
  act: (stage: Stage) => Promise<unknown>,
  renderers?: Renderers,
): StoryObj {
  return onServer(
    { runtime: { tools: shopTools(), limits: { toolStopMs: 1 } } },
    scene({
      view: (endpoint) =>
        html`<assistant-conversation endpoint=${endpoint} .renderers=${renderers}></assistant-conversation>`,
      async act(stage) {
        answer(await stage.ask("Can you help with my booking?"));
        await act(stage);
      },
    }),
  );
}

const lookUp = (order: string) => (run: ScriptedRun) =>
  run.say("Let me look.").call("look_up_order", { order }).finish();
const refund = (run: ScriptedRun) => run.say("I can pay that back.").call("refund", REFUND).finish();
const ask = (run: ScriptedRun) => run.call("ask_user", { questions: QUESTIONS }).finish();

const showing = (name: string) => (stage: Stage) => part(stage.root, name);
const press = async ({ root }: Stage, name: string) => (await button(root, name)).click();

async function conclude({ server, root }: Stage, text: string): Promise<void> {
  (await server.engine.next()).say(text).finish();
  await part(root, "message-regenerate");
}

async function settle({ conversation }: Stage, result: Json) {
  const waiting = await until(() => {
    const last = conversation.$snapshot.get()?.conversationLog.at(-1)?.messages.at(-1);
    return last?.role === "tool" && last.call.waitingFor ? last.call : undefined;
  });
  await conversation.settleCall({ callId: waiting.callId, result });
}

export const Preparing: StoryObj = calling(
  (run) => run.say("Let me look.").emit({ type: "call-delta", id: "1", name: "look_up_order", text: "{" }),
  showing("tool-preparing"),
);

export const Running: StoryObj = calling(lookUp("slow"), showing("tool-running"));

export const Complete: StoryObj = calling(lookUp("1042"), (stage) => conclude(stage, "It is on its way."));

export const Opened: StoryObj = calling(lookUp("1042"), async (stage) => {
  await conclude(stage, "It is on its way.");
  await press(stage, "Look up order Done");
});

export const Failed: StoryObj = calling(lookUp("lost"), (stage) =>
  conclude(stage, "I could not look it up."),
);

export const NeedsApproval: StoryObj = calling(refund, showing("tool-approve"));

export const Denying: StoryObj = calling(refund, (stage) => press(stage, "Deny"));

export const Denied: StoryObj = calling(refund, async (stage) => {
  await press(stage, "Deny");
  document.execCommand("insertText", false, "I would rather have a new one.");
  await press(stage, "Deny");
  await conclude(stage, "Then I will send a new one.");
});

export const CancelledAndUnknown: StoryObj = calling(
  (run) => run.call("look_up_order", { order: "slow" }).call("refund", REFUND).finish(),
  async (stage) => {
    await Promise.all([part(stage.root, "tool-running"), part(stage.root, "tool-approve")]);
    await press(stage, "Stop");
    await part(stage.root, "tool-unknown");
  },
);

export const WaitingForAPage: StoryObj = calling(
  (run) => run.call("showProduct").finish(),
  showing("waiting"),
);

export const OwnCard: StoryObj = calling(lookUp("1042"), (stage) => conclude(stage, "It is on its way."), {
  tool: {
    look_up_order({ status }) {
      if (status !== "complete") return undefined;
      const label = Object.assign(document.createElement("label"), { textContent: "Shipped " });
      label.append(Object.assign(document.createElement("progress"), { value: 0.66 }));
      return label;
    },
  },
});

export const AskUser: StoryObj = calling(ask, showing("questions"));

export const AskUserAnswersMissing: StoryObj = calling(ask, async (stage) => {
  const form = await part(stage.root, "questions");
  all(form, "[type=checkbox]")[0]?.click();
  await press(stage, "Submit answers");
  await until(() => textOf(form).includes("Answer this question."));
});

export const AskUserAnswered: StoryObj = calling(ask, async (stage) => {
  await settle(stage, { answers: { city: "Oslo", people: 2, back: false, extras: ["Bicycle", "Skis"] } });
  await conclude(stage, "There is a train at 9:00.");
});

export const AskUserSkipped: StoryObj = calling(ask, async (stage) => {
  await press(stage, "Skip");
  await conclude(stage, "Tell me when you know more.");
});
