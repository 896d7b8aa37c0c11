import type { StoryObj } from "@storybook/web-components-vite";
import { html, type TemplateResult } from "lit";
import { askIn } from "../../packages/elements/src/list/test/titles.js";
import { part } from "../../packages/elements/src/test/dom.js";
import { serve, type TestServer } from "../../packages/elements/src/test/server.js";
import { trip } from "./texts.js";

export default { title: "Launcher", component: "assistant-launcher" };

interface LauncherScene {
  history?: [message: string, answer: string][];
  view?(endpoint: string): TemplateResult;
  act(root: HTMLElement, server: TestServer): Promise<unknown>;
}

const alone = (endpoint: string): TemplateResult =>
  html`<assistant-launcher endpoint=${endpoint}></assistant-launcher>`;

function launcherScene({ history = [], view = alone, act }: LauncherScene): StoryObj {
  return {
    loaders: async () => {
      const server = await serve();
      await server.seed(history);
      return { server };
    },
    render: (_args, { loaded }) => view(loaded.server.endpoint),
    async play({ loaded: { server }, canvasElement }) {
      await act(canvasElement, server);
      server.engine.onRun = (run) =>
        run.say("This story's model is scripted, and has no more to say.").finish();
    },
  };
}

async function open(root: HTMLElement, awaited: string): Promise<void> {
  (await part(root, "launcher-button")).click();
  await part(root, awaited);
}

export const Closed: StoryObj = launcherScene({ act: (root) => part(root, "launcher-button") });

export const Open: StoryObj = launcherScene({ act: (root) => open(root, "welcome") });

export const Answered: StoryObj = launcherScene({
  history: [trip],
  act: (root) => open(root, "message-assistant"),
});

export const Unread: StoryObj = launcherScene({
  async act(root, server) {
    await open(root, "welcome");
    (await part(root, "launcher-close")).click();
    (await askIn(server, "default", trip[0])).say(trip[1]).finish();
    await part(root, "launcher-badge");
  },
});

export const AroundAConversation: StoryObj = launcherScene({
  view: (endpoint) =>
    html`<assistant-launcher
      heading="Harbour Books"
      style="--assistant-accent: light-dark(#1d6b57, #86d6bd); --assistant-launcher-height: 480px"
    >
      <span slot="icon" aria-hidden="true">?</span>
      <assistant-conversation endpoint=${endpoint} welcome="Looking for a book?">
        <small slot="footer" style="padding-bottom: 12px; text-align: center">Answers can be wrong.</small>
      </assistant-conversation>
    </assistant-launcher>`,
  act: (root) => open(root, "welcome"),
});

export const RightToLeft: StoryObj = launcherScene({
  view: (endpoint) =>
    html`<assistant-launcher
      dir="rtl"
      lang="ar"
      heading="المساعد"
      endpoint=${endpoint}
    ></assistant-launcher>`,
  act: (root) => open(root, "welcome"),
});
