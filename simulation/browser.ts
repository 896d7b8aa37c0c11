// A browser whose tabs run the real store and client, and share a cookie and a localStorage.
import type { Page } from "../packages/transport/src/client/page.js";
import { retainPageTools } from "../packages/transport/src/store/page-tools.js";
import { retainOn } from "../packages/transport/src/store/registry.js";
import { watchCalls } from "./acting.js";
import { checkView } from "./checks.js";
import { createNetwork, type Device } from "./network.js";
import type { Server } from "./server.js";
import { mortal } from "./time.js";
import { pageTools } from "./tools.js";
import { ACTORS, CONVERSATIONS, ENDPOINT, type World, type Written } from "./world.js";

export type Browser = ReturnType<typeof openBrowser>;

export function openBrowser(world: World, server: Server) {
  const { chance, time } = world;
  const device: Device = { actor: chance.pick(ACTORS), online: true, blocksSockets: chance.of(0.3) };
  const conversations = 1 + chance.below(2);
  const stored = new Map<string, string>();

  function openTab() {
    let open = true;
    const storageListeners = new Set<(key: string, value: string) => void>();
    const networkListeners = new Set<(change: "wake" | "offline") => void>();
    const listenIn = (listeners) => (listener) => (listeners.add(listener), () => listeners.delete(listener));
    const clock = mortal(time, () => open);
    const page: Page = {
      ...clock,
      url: () => undefined,
      random: chance.next,
      createId: world.createId,
      storage: {
        get length() {
          return stored.size;
        },
        key: (index) => [...stored.keys()][index],
        getItem: (key) => stored.get(key) ?? null,
        removeItem: (key) => open && stored.delete(key),
        setItem(key, value) {
          if (!open || stored.get(key) === value) return;
          stored.set(key, value);
          for (const other of browser.tabs) if (other !== tab) time.next(() => other.hearStorage(key, value));
        },
      },
      onStorage: listenIn(storageListeners),
      onNetwork: listenIn(networkListeners),
      lock: (_, task) => task(),
      shared: new Map(),
    };
    const network = createNetwork(world, server, device, () => open);
    const views = CONVERSATIONS.slice(0, conversations).map((conversationId) => {
      const clearDraftOn = chance.pick(["dispatch", "accepted"] as const);
      const view = retainOn(page, { ...network, endpoint: ENDPOINT, conversationId, clearDraftOn });
      for (const store of [view.$snapshot, view.$deliveries, view.$draft])
        store.listen(() => checkView(world, view));
      retainPageTools(
        view,
        pageTools(world, { clock, end: () => browser.reload(browser.tabs.indexOf(tab)) }),
      );
      watchCalls(world, view, clock);
      return view;
    });
    const tab = {
      views,
      close: () => (open = false),
      hearStorage: (key: string, value: string) =>
        open && storageListeners.forEach((hear) => hear(key, value)),
      hearNetwork: (change: "wake" | "offline") => [...networkListeners].forEach((hear) => hear(change)),
    };
    return tab;
  }

  const browser = {
    device,
    stored,
    tabs: [] as ReturnType<typeof openTab>[],
    written: [] as Written[],
    reload(index: number) {
      browser.tabs[index]?.close();
      browser.tabs[index] = openTab();
    },
    setOnline(online: boolean) {
      device.online = online;
      for (const tab of browser.tabs) tab.hearNetwork(online ? "wake" : "offline");
    },
    /** The tabs are not told. */
    signIn(actor: string | null) {
      device.actor = actor;
      browser.changedActorAt = time.now();
      for (const message of browser.written) message.orphaned = true;
    },
    changedActorAt: -Infinity,
  };
  for (let tabs = 1 + chance.below(2); tabs > 0; tabs--) browser.reload(browser.tabs.length);
  return browser;
}
