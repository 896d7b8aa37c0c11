import type { StoryObj } from "@storybook/web-components-vite";
import { button, part, parts, until } from "../../packages/elements/src/test/dom.js";
import { scene } from "./scene.js";
import { trip } from "./texts.js";

export default { title: "Steering", component: "assistant-composer" };

const opening = "Two days is enough for the old town and the river.";
const steer = { text: "Make it three days, and leave out the river.", steer: true };

export const Offered: StoryObj = scene({
  async act({ root, conversation, ask }) {
    (await ask(trip[0])).say(opening);
    conversation.$draft.set(steer.text);
    await button(root, "Steer");
  },
});

export const Waiting: StoryObj = scene({
  async act({ root, conversation, ask }) {
    (await ask(trip[0])).say(opening);
    await conversation.send({ text: "Where should I eat?" });
    await conversation.send(steer);
    await until(() => parts(root, "queued-message").length === 2);
  },
});

export const Steered: StoryObj = scene({
  async act({ root, server, conversation, ask }) {
    const run = (await ask(trip[0])).say(opening);
    await conversation.send(steer);
    run.finish();
    (await server.engine.next()).say("With three days, give the second one to the hills.").finish();
    await part(root, "turn-origin");
  },
});
