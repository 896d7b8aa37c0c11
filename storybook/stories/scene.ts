// Each story runs the real store, handler and runtime in the page, and steps a scripted model.
import type { StoryObj } from "@storybook/web-components-vite";
import { html, type TemplateResult } from "lit";
import { until } from "../../packages/elements/src/test/dom.js";
import type { ScriptedRun } from "../../packages/server-kit/src/testing/scripted-engine.js";
import { serve, type TestServer } from "../../packages/elements/src/test/server.js";
import type { RetainedConversation } from "../../packages/transport/src/index.js";

export interface Stage {
  server: TestServer;
  root: HTMLElement;
  conversation: RetainedConversation;
  /** Sends a message, and gives the model's run. */
  ask(text: string): Promise<ScriptedRun>;
}

interface Scene {
  /** The finished turns that the conversation begins with. */
  history?: [message: string, answer: string][];
  /** Whether the conversation is to load at all. */
  loads?: boolean;
  prepare?(server: TestServer): unknown;
  view?(endpoint: string): TemplateResult;
  /** Brings the conversation into the story's state, and waits until that shows. */
  act(stage: Stage): Promise<unknown>;
}

export function scene({ history = [], loads = true, prepare, view = wholeElement, act }: Scene): StoryObj {
  let loading: Promise<{ server: TestServer }> | undefined;
  async function load() {
    const server = await serve();
    await server.seed(history);
    await prepare?.(server);
    return { server };
  }
  return {
    // A change of a control runs the loaders again, and must not start the story over.
    loaders: () => (loading ??= load()),
    beforeEach: () => () => void (loading = undefined),
    render: (_args, { loaded }) => view(loaded.server.endpoint),
    async play({ loaded, canvasElement: root }) {
      const server: TestServer = loaded.server;
      const conversation = await until(() => root.querySelector("assistant-conversation")?.conversation);
      if (loads) await until(() => conversation.$snapshot.get());
      const ask = (text: string): Promise<ScriptedRun> =>
        conversation.send({ text }).then(server.engine.next);
      await act({ server, root, conversation, ask });
      // From here on, whoever looks at the story can use it.
      server.engine.onRun = (run) =>
        run.say("This story's model is scripted, and has no more to say.").finish();
    },
  };
}

function wholeElement(endpoint: string): TemplateResult {
  return html`<assistant-conversation endpoint=${endpoint}></assistant-conversation>`;
}
