import type { ScriptedRun } from "../../../../server-kit/src/testing/scripted-engine.js";
import type { JsonObject } from "../../../../transport/src/index.js";
import type { AssistantConversation } from "../../index.js";
import { mountChat, type Chat } from "../../test/chat.js";
import { serve, type ServeOptions } from "../../test/server.js";
import { shopTools } from "./shop-tools.js";

export interface Shop extends Chat {
  refunds: unknown[];
  /** Sends a message, and gives the model's run. */
  ask(): Promise<ScriptedRun>;
  /** The same, and the model answers with this call. */
  call(name: string, input?: JsonObject): Promise<void>;
  /** What the model is told of it. */
  told(): Promise<unknown>;
}

export async function openShop(
  properties?: Partial<AssistantConversation>,
  runtime?: ServeOptions["runtime"],
): Promise<Shop> {
  const refunds: unknown[] = [];
  const server = await serve({
    runtime: { tools: shopTools(refunds), limits: { toolStopMs: 1 }, ...runtime },
  });
  const chat = await mountChat(server, properties);
  const ask = (): Promise<ScriptedRun> => chat.send("Help").then(server.engine.next);
  return {
    ...chat,
    refunds,
    ask,
    call: async (name, input) => (await ask()).call(name, input).finish(),
    async told() {
      const run = await server.engine.next();
      run.say("Done.").finish();
      return run.results[0]?.result;
    },
  };
}
