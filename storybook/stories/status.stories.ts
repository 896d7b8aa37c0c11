import type { StoryObj } from "@storybook/web-components-vite";
import { part } from "../../packages/elements/src/test/dom.js";
import { problemResponse } from "../../packages/elements/src/test/server.js";
import { scene } from "./scene.js";
import { trip } from "./texts.js";

export default { title: "Status", component: "assistant-conversation" };

export const Refused: StoryObj = scene({
  loads: false,
  prepare(server) {
    const detail = "https://shop.example may not use this assistant. Add it to allowOrigins.";
    server.intercept = () => problemResponse(403, "origin_not_allowed", detail);
  },
  act: ({ root }) => part(root, "status-refused"),
});

export const SignedOut: StoryObj = scene({
  loads: false,
  prepare: (server) => (server.actor = null),
  act: ({ root }) => part(root, "status-refused"),
});

export const Offline: StoryObj = scene({
  history: [trip],
  async act({ root, server, conversation }) {
    server.disconnect();
    await part(root, "status-offline");
    void conversation.send({ text: "And if it rains?" });
    await part(root, "delivery");
  },
});

export const Unsaved: StoryObj = scene({
  async act({ root, server, ask }) {
    const run = (await ask(trip[0])).say(trip[1]);
    await part(root, "message-assistant");
    server.diskFull = true;
    run.finish();
    await part(root, "status-unsaved");
    server.diskFull = false;
  },
});

export const ActionFailed: StoryObj = scene({
  async act({ root, server, conversation, ask }) {
    await ask(trip[0]);
    server.intercept = () => problemResponse(403, "forbidden", "Only the sender can stop this answer.");
    await conversation.cancel();
    server.intercept = undefined;
    await part(root, "status-problem");
  },
});
