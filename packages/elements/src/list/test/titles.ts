import { memoryStorage } from "../../../../server-kit/src/runtime.js";
import { serve, type TestServer } from "../../test/server.js";

export type Titled = string | [title: string, daysAgo: number];

/** A server that holds these conversations, newest first and all read. Each one's id is its title. */
export async function serveTitles(titles: Titled[]): Promise<TestServer> {
  let [daysAgo, last] = [0, 0];
  // It never gives one time twice, so that the order is certain.
  const now = (): number => (last = Math.max(last + 1, new Date().setDate(new Date().getDate() - daysAgo)));
  const server = await serve({ runtime: { storage: memoryStorage({ clock: { now } }) } });
  for (const entry of [...titles].reverse()) {
    const [id, ago] = typeof entry === "string" ? [entry, 0] : entry;
    daysAgo = ago;
    await server.seed([[id, `About ${id}.`]], id);
    const conversation = await server.runtime.open({ id, context: { actor: "ada" } });
    await conversation.update({ readTurnId: (await server.read(id)).headTurnId ?? "" });
  }
  daysAgo = 0;
  return server;
}

/** Sends a message from elsewhere, and gives the model's run. */
export async function askIn(server: TestServer, id: string, text = id) {
  const conversation = await server.runtime.open({ id, context: { actor: server.actor ?? "ada" } });
  await conversation.send({ messageId: crypto.randomUUID(), text });
  return server.engine.next();
}
