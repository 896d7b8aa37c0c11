import type { StoryObj } from "@storybook/web-components-vite";
import { html } from "lit";
import { button, part, textOf, until } from "../../packages/elements/src/test/dom.js";
import { isSend, problemResponse } from "../../packages/elements/src/test/server.js";
import { scene } from "./scene.js";
import { trip } from "./texts.js";

export default { title: "Transcript", component: "assistant-transcript" };

const [question, answer] = trip;
const half = answer.slice(0, 205);

export const Working: StoryObj = scene({
  act: ({ root, ask }) => ask(question).then(() => part(root, "working")),
});

export const Reasoning: StoryObj = scene({
  async act({ root, ask }) {
    (await ask(question)).think("Two days is short, so I should group the sights by district.");
    await part(root, "message-thinking");
  },
});

export const Streaming: StoryObj = scene({
  async act({ root, ask }) {
    (await ask(question)).think("Group the sights by district.").say(half);
    await part(root, "message-assistant");
  },
});

export const WithSources: StoryObj = scene({
  async act({ root, ask }) {
    const source = { url: "https://travel.example/lisbon", title: "A short guide to Lisbon" };
    (await ask(question)).say(answer).emit({ type: "source", source }).finish();
    await part(root, "source");
  },
});

export const Stopped: StoryObj = scene({
  async act({ root, conversation, ask }) {
    (await ask(question)).say(half);
    await part(root, "message-assistant");
    await conversation.cancel();
    await part(root, "ending");
  },
});

export const Failed: StoryObj = scene({
  async act({ root, ask }) {
    (await ask(question))
      .say(half)
      .finish({ code: "overloaded", detail: "The model is busy. Try again in a moment." });
    await part(root, "ending");
  },
});

export const NotSent: StoryObj = scene({
  async act({ root, server, conversation }) {
    server.intercept = () =>
      problemResponse(429, "rate_limited", "That is too many messages. Wait a minute.");
    await conversation.send({ text: question });
    server.intercept = undefined;
    await button(root, "Retry");
  },
});

export const Uncertain: StoryObj = scene({
  async act({ root, server, conversation }) {
    server.intercept = (request, pass) =>
      isSend(request) || request.url.includes("/inspect") ? Response.error() : pass();
    await conversation.send({ text: question });
    await button(root, "Check delivery");
  },
});

export const FoldedMessage: StoryObj = scene({
  history: [[`Shorten this.\n\n${answer}`, "See Alfama, Belém and a sunset, in good shoes."]],
  act: ({ root }) => part(root, "read-more"),
});

export const LongHistory: StoryObj = scene({
  history: Array.from({ length: 60 }, (_, n) => [`What is ${n} squared?`, `${n} squared is **${n * n}**.`]),
  act: ({ root }) => until(() => textOf(root).includes("3481")),
});

export const Editing: StoryObj = scene({
  history: [trip],
  async act({ root }) {
    (await button(root, "Edit message")).click();
    await part(root, "editor");
  },
});

export const EditNotSent: StoryObj = scene({
  history: [trip],
  async act({ root, server, conversation }) {
    server.intercept = () => problemResponse(409, "conversation_busy", "An answer is under way.");
    const replacesTurnId = conversation.$snapshot.get()!.headTurnId!;
    await conversation.send({ text: "Make it three days.", replacesTurnId });
    server.intercept = undefined;
    await button(root, "Retry");
  },
});

export const NotRegenerated: StoryObj = scene({
  history: [trip],
  async act({ root, server }) {
    server.intercept = () => problemResponse(409, "conversation_busy", "An answer is under way.");
    (await button(root, "Regenerate")).click();
    await button(root, "Retry");
    server.intercept = undefined;
  },
});

export const Versions: StoryObj = scene({
  history: [trip],
  async act({ root, server }) {
    (await button(root, "Regenerate")).click();
    (await server.engine.next()).say("See Alfama, Belém and a sunset, in good shoes.").finish();
    await part(root, "versions");
  },
});

export const Rated: StoryObj = scene({
  history: [trip],
  async act({ root }) {
    const up = await button(root, "Good answer");
    up.click();
    await until(() => up.ariaPressed === "true");
  },
});

export const Speakers: StoryObj = scene({
  history: [trip],
  view: (endpoint) =>
    html`<assistant-conversation
      endpoint=${endpoint}
      .labels=${{ user: "You", assistant: "Guide" }}
      .avatars=${{ user: "Y", assistant: "G" }}
    ></assistant-conversation>`,
  act: ({ root }) => part(root, "avatar-assistant"),
});

export const OwnButtons: StoryObj = scene({
  history: [trip],
  view(endpoint) {
    const messageActions = () => Object.assign(document.createElement("button"), { textContent: "Share" });
    return html`<assistant-conversation
      endpoint=${endpoint}
      .renderers=${{ messageActions }}
    ></assistant-conversation>`;
  },
  act: ({ root }) => button(root, "Share"),
});
