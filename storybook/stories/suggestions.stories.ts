import type { StoryObj } from "@storybook/web-components-vite";
import { html } from "lit";
import { part } from "../../packages/elements/src/test/dom.js";
import { onServer } from "./on-server.js";
import { scene } from "./scene.js";

export default { title: "Suggestions", component: "assistant-suggestions" };

const starters = [
  "Plan a weekend in Bergen",
  { label: "Compare two trains", prompt: "Compare the day train and the night train to Bergen." },
  "Write a packing list",
];

export const Starters: StoryObj = scene({
  view: (endpoint) =>
    html`<assistant-conversation endpoint=${endpoint} .starters=${starters}></assistant-conversation>`,
  act: ({ root }) => part(root, "suggestions"),
});

const followUps = ["Which side has the view?", "Can I take a bicycle?", "What does it cost?"];

export const FollowUps: StoryObj = onServer(
  {
    runtime: {
      suggestions: ({ turns }) =>
        turns.length > 0 ? followUps.map((prompt) => ({ label: prompt, prompt })) : [],
    },
  },
  scene({
    async act({ root, ask }) {
      (await ask("How do I get to Bergen?"))
        .say("Take the train over the mountains. It takes most of a day.")
        .finish();
      await part(root, "suggestions");
    },
  }),
);
