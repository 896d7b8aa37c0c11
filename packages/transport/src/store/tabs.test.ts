import { expect, it, onTestFinished } from "vitest";
import { WebSocket } from "ws";
import { startSite } from "../../../server-kit/src/test/site.js";
import { thisPage } from "../client/page.js";
import { connected, interceptor, refuse } from "../test/readers.js";
import { retainOn } from "./registry.js";

/** Tabs that share a storage. Each hears of the others' writes only at `wake()`, as a frozen tab does. */
async function startBrowser() {
  const site = await startSite();
  const items = new Map<string, string>();
  const inboxes = new Set<[string, string][]>();

  async function openTab() {
    const inbox: [string, string][] = [];
    const listeners = new Set<(key: string, value: string) => void>();
    inboxes.add(inbox);
    const storage = {
      get length() {
        return items.size;
      },
      key: (index) => [...items.keys()][index] ?? null,
      getItem: (key) => items.get(key) ?? null,
      removeItem: (key) => void items.delete(key),
      setItem(key, value) {
        items.set(key, value);
        for (const other of inboxes) if (other !== inbox) other.push([key, value]);
      },
    };
    function onStorage(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    }
    const line = interceptor();
    const reader = retainOn(
      { ...thisPage(), storage, onStorage, shared: new Map() },
      { endpoint: site.endpoint, getToken: () => "key-ada", request: line.request, WebSocket },
    );
    onTestFinished(() => reader.release());
    await connected(reader);
    function wake() {
      for (const [key, value] of inbox.splice(0)) for (const listener of listeners) listener(key, value);
    }
    return { reader, line, wake };
  }
  return { items, openTab };
}

it.each([
  ["has failed", false, ["failed"]],
  ["was discarded", true, []],
])("a tab that hears late of a message that %s since does not send it", async (_, discards, states) => {
  const { openTab } = await startBrowser();
  const [active, frozen] = [await openTab(), await openTab()];
  active.line.next.push(refuse);
  const { messageId } = await active.reader.send({ text: "Hello" });
  if (discards) await active.reader.discard(messageId);

  frozen.wake();
  expect(frozen.reader.$deliveries.get().map(({ state }) => state)).toEqual(states);
  await frozen.reader.send({ text: "Later" });
  expect(frozen.line.sends.map(({ text }) => text)).toEqual(["Later"]);
});

it("an Edit that is answered after a sign-out leaves no text in the browser", async () => {
  const { items, openTab } = await startBrowser();
  const { reader, line } = await openTab();
  line.next.push(refuse);
  const { messageId } = await reader.send({ text: "Private" });
  const editing = reader.edit(messageId);
  reader.release({ forget: true });
  await editing;
  expect([reader.$draft.get(), [...items.values()]]).toEqual(["", []]);
});
