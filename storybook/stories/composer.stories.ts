import type { StoryObj } from "@storybook/web-components-vite";
import { html } from "lit";
import { button, parts, textOf, until } from "../../packages/elements/src/test/dom.js";
import { MAX_TEXT_LENGTH } from "../../packages/transport/src/protocol/limits.js";
import { scene, type Stage } from "./scene.js";
import { trip } from "./texts.js";

export default { title: "Composer", component: "assistant-composer" };

function withDraft(draft: string, shown = ""): StoryObj {
  return scene({
    act({ root, conversation }) {
      conversation.$draft.set(draft);
      root.querySelector("assistant-conversation")?.focus();
      return until(() => parts<HTMLTextAreaElement>(root, "input")[0]?.value && textOf(root).includes(shown));
    },
  });
}

async function queueTwo({ root, conversation, ask }: Stage): Promise<void> {
  (await ask(trip[0])).say("Two days is enough for the old town and the river, if you");
  await conversation.send({ text: "Where should I eat?" });
  await conversation.send({
    text: "Is the tram worth it, or is it quicker to walk up the hill from the river?",
  });
  await until(() => parts(root, "queued-message").length === 2);
}

const filler = (length: number): string => "".padEnd(length, "All work and no play makes a long message. ");

export const Draft: StoryObj = withDraft("Plan a weekend for two:\n- no early trains\n- one good museum");

export const Compact: StoryObj = scene({
  view: (endpoint) => html`<assistant-conversation endpoint=${endpoint} compact></assistant-conversation>`,
  act: ({ root }) => button(root, "Send"),
});

export const WithOwnTool: StoryObj = scene({
  view: (endpoint) =>
    html`<assistant-conversation endpoint=${endpoint} submit-on="modifier-enter">
      <label slot="composer-tools" style="padding-inline: 6px; font-size: 14px">
        <input type="checkbox" /> Include this page
      </label>
    </assistant-conversation>`,
  act: ({ root }) => button(root, "Send"),
});

export const Answering: StoryObj = scene({
  async act({ root, ask }) {
    (await ask(trip[0])).say("Two days is enough for the old town and the river, if you");
    await button(root, "Stop");
  },
});

export const NearTheLimit: StoryObj = withDraft(filler(MAX_TEXT_LENGTH - 1200), "248,800");

export const TooLong: StoryObj = withDraft(filler(MAX_TEXT_LENGTH + 1200), "Too long");

export const Queued: StoryObj = scene({
  async act(stage) {
    await queueTwo(stage);
    stage.conversation.$draft.set("One more thing");
    await button(stage.root, "Queue");
  },
});

export const QueuePaused: StoryObj = scene({
  async act(stage) {
    await queueTwo(stage);
    await stage.conversation.cancel();
    await button(stage.root, "Resume");
  },
});
