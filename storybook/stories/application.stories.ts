import type { StoryObj } from "@storybook/web-components-vite";
import { part, until } from "../../packages/elements/src/test/dom.js";
import type { Conversation } from "../../packages/server-kit/src/runtime.js";
import { scene, type Stage } from "./scene.js";

export default { title: "Application", component: "assistant-conversation" };

const history: [string, string][] = [["Tell me when order 17 ships.", "I will let you know here."]];

async function serverSide({ server, conversation }: Stage): Promise<Conversation> {
  await until(() => conversation.$connection.get().state === "live");
  return server.runtime.open({ id: "default", context: { actor: "ada" } });
}

export const Woken: StoryObj = scene({
  history,
  async act(stage) {
    await (await serverSide(stage)).wake({ messageId: "shipped-17", text: "Order 17 has shipped." });
    (await stage.server.engine.next()).say("Your order is on its way, and should arrive on Friday.").finish();
    await part(stage.root, "turn-origin");
  },
});

export const Notice: StoryObj = scene({
  history,
  async act(stage) {
    await (
      await serverSide(stage)
    ).notify({ kind: "invoice", text: "Your invoice is ready in your account." });
    await part(stage.root, "status-application");
  },
});

export const InterimReply: StoryObj = scene({
  async act(stage) {
    await stage.ask("Where is my order?");
    await (await serverSide(stage)).setInterimReply({ text: "One moment, I am asking the warehouse." });
    await part(stage.root, "message-interim");
  },
});
