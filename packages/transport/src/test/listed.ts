import { expect, onTestFinished } from "vitest";
import { WebSocket } from "ws";
import { memoryStorage } from "../../../server-kit/src/runtime.js";
import { manualClock } from "../../../server-kit/src/test/fixtures.js";
import { startSite, until } from "../../../server-kit/src/test/site.js";
import { retainConversationList, type ListOptions } from "../index.js";

/** A server that holds a conversation for each id, titled alike, and ada's list of them. */
export async function listed(ids: string[], options: ListOptions = {}, serverOptions = {}) {
  const clock = manualClock();
  const site = await startSite({ runtimeOptions: { storage: memoryStorage({ clock }) }, ...serverOptions });
  site.answerAtOnce();
  async function say(id: string, text = id, context?) {
    clock.advance(1);
    const conversation = await site.open(id, context);
    return conversation.wait(await conversation.send({ messageId: crypto.randomUUID(), text }));
  }
  for (const id of ids) await say(id);

  const line = listLine();
  const { endpoint } = site;
  const list = retainConversationList({
    endpoint,
    getToken: () => "key-ada",
    request: line.request,
    WebSocket,
    ...options,
  });
  onTestFinished(() => list.release());
  const titles = () => list.$conversations.get()?.map(({ title }) => title);
  const shows = (...expected: string[]) => until(() => expect(titles()).toEqual(expected));
  return { ...site, list, line, say, titles, shows };
}

/** A `request` that records the reads of the list, and lets the test stand in for the next ones. */
function listLine() {
  const line = {
    lists: [] as URLSearchParams[],
    next: [] as ((pass: () => Promise<Response>) => Promise<Response>)[],
    request(url: string, init: RequestInit) {
      const { pathname, searchParams } = new URL(url);
      const pass = () => fetch(url, init);
      if (!pathname.endsWith("/conversations")) return pass();
      line.lists.push(searchParams);
      return (line.next.shift() ?? pass)(pass);
    },
    /** The server answers at once, and the page hears of it on `release`. */
    holdNextList() {
      let letGo: () => void;
      const released = new Promise<void>((resolve) => (letGo = resolve));
      const arrived = new Promise<void>((resolve) =>
        line.next.push(async (pass) => {
          const body = await (await pass()).text();
          resolve();
          await released;
          return new Response(body);
        }),
      );
      return { arrived, release: () => (letGo(), new Promise((resolve) => setImmediate(resolve))) };
    },
  };
  return line;
}
