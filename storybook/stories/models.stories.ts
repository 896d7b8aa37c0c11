import type { StoryObj } from "@storybook/web-components-vite";
import { html } from "lit";
import * as v from "valibot";
import { part, textOf, until } from "../../packages/elements/src/test/dom.js";
import type { ServeOptions } from "../../packages/elements/src/test/server.js";
import { onServer } from "./on-server.js";
import { scene, type Stage } from "./scene.js";

export default { title: "Models", component: "assistant-models" };

const models = [
  {
    provider: "lab",
    model: "deep",
    label: "Deep",
    description: "Thinks before it answers",
    efforts: ["low", "medium", "high"],
  },
  { provider: "lab", model: "quick", label: "Quick", description: "For everyday questions" },
];
const local = ["tiny", "small", "medium", "large", "code"].map((model) => ({ provider: "local", model }));
const configurationSchema = v.object({
  tone: v.optional(v.pipe(v.picklist(["Plain", "Warm", "Formal"]), v.title("Tone")), "Plain"),
  cite: v.optional(
    v.pipe(v.boolean(), v.title("Cite sources"), v.description("Adds links to answers")),
    true,
  ),
  words: v.optional(v.pipe(v.number(), v.minValue(20), v.maxValue(500), v.title("Most words"))),
  about: v.optional(v.pipe(v.string(), v.maxLength(1000), v.title("About you"))),
  plan: v.optional(v.pipe(v.string(), v.title("Plan"), v.metadata({ readOnly: true })), "Free"),
});

interface Opened {
  mode?: string;
  before?(stage: Stage): Promise<unknown>;
}

function opened(
  runtime: ServeOptions["runtime"],
  shown: string,
  { mode = "editable", before }: Opened = {},
): StoryObj {
  return onServer(
    { runtime },
    scene({
      view: (endpoint) =>
        html`<assistant-conversation
          endpoint=${endpoint}
          configuration-mode=${mode}
        ></assistant-conversation>`,
      async act(stage) {
        await before?.(stage);
        (await part(stage.root, "models-button")).click();
        const panel = await part(stage.root, "models-panel");
        await until(() => textOf(panel).includes(shown));
      },
    }),
  );
}

export const Closed: StoryObj = onServer(
  { runtime: { models } },
  scene({ act: ({ root }) => until(() => textOf(root).includes("Deep")) }),
);

export const WithEffort: StoryObj = opened({ models }, "Medium");

export const WithSearch: StoryObj = opened({ models: [...models, ...local] }, "tiny");

export const WithSettings: StoryObj = opened({ models, configurationSchema }, "Quick");

export const ReadOnlySettings: StoryObj = opened({ configurationSchema }, "Not set", { mode: "readonly" });

export const Loading: StoryObj = opened({ models: () => new Promise(() => {}) }, "Loading");

export const LoadFailed: StoryObj = opened({ models: () => Promise.reject(new Error("Down")) }, "Try again");

let offered = models;

export const Withdrawn: StoryObj = opened({ models: () => offered }, "no longer offered", {
  async before({ conversation }) {
    offered = models;
    await conversation.select({ provider: "lab", model: "quick" });
    offered = models.slice(0, 1);
  },
});
