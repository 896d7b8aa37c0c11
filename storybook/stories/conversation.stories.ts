import type { StoryObj } from "@storybook/web-components-vite";
import { html } from "lit";
import { button, part, parts, textOf, until } from "../../packages/elements/src/test/dom.js";
import "../../demo/pages/looks.css";
import { scene } from "./scene.js";
import { code, trip } from "./texts.js";

export default { title: "Conversation", component: "assistant-conversation" };

export const Empty: StoryObj = scene({ act: ({ root }) => part(root, "welcome") });

export const Loading: StoryObj = scene({
  loads: false,
  prepare: (server) => (server.intercept = () => new Promise(() => {})),
  act: ({ root }) => part(root, "loading"),
});

export const Answered: StoryObj = scene({
  history: [trip],
  act: ({ root }) => part(root, "message-assistant"),
});

export const CodeAndTable: StoryObj = scene({ history: [code], act: ({ root }) => part(root, "table") });

export const WithSlots: StoryObj = scene({
  view: (endpoint) =>
    html`<assistant-conversation endpoint=${endpoint}>
      <h2 slot="header" style="margin: 0; padding: 14px 20px; font-size: 16px">Harbour Books</h2>
      <p slot="empty">Ask about an order, or for something to read.</p>
      <small slot="footer" style="padding-bottom: 12px; text-align: center">Answers can be wrong.</small>
    </assistant-conversation>`,
  act: ({ root }) => until(() => textOf(root).includes("Ask about an order")),
});

export const OwnWelcome: StoryObj = scene({
  view: (endpoint) =>
    html`<assistant-conversation
      endpoint=${endpoint}
      welcome="What are you in the mood to read?"
      .starters=${["A short thriller", "Something for a long flight", "Where is my order?"]}
    ></assistant-conversation>`,
  act: ({ root }) => until(() => textOf(root).includes("A short thriller")),
});

function withLook(look: string, compact: boolean): StoryObj {
  return scene({
    history: [trip],
    view: (endpoint) =>
      html`<assistant-conversation
        class=${look}
        endpoint=${endpoint}
        ?compact=${compact}
      ></assistant-conversation>`,
    act({ root, conversation }) {
      conversation.$draft.set("And a third day?");
      return part(root, "message-assistant");
    },
  });
}

export const TerminalLook: StoryObj = withLook("terminal", true);

export const MessengerLook: StoryObj = withLook("messenger", true);

export const PaperLook: StoryObj = withLook("paper", false);

export const OwnLayout: StoryObj = scene({
  history: [trip],
  view: (endpoint) =>
    html`<assistant-conversation endpoint=${endpoint}>
      <assistant-composer style="margin-top: 16px"></assistant-composer>
      <assistant-transcript></assistant-transcript>
    </assistant-conversation>`,
  act: ({ root }) => until(() => parts(root, "message").length === 2),
});

export const RightToLeft: StoryObj = scene({
  history: [["ما هي عاصمة البرتغال؟", "عاصمة البرتغال هي **لشبونة**، وتقع على نهر تاجة."]],
  view: (endpoint) =>
    html`<assistant-conversation
      dir="rtl"
      lang="ar"
      endpoint=${endpoint}
      .strings=${{ placeholder: "اكتب رسالة", send: "إرسال" }}
    ></assistant-conversation>`,
  act: ({ root }) => Promise.all([button(root, "إرسال"), part(root, "message-assistant")]),
});
