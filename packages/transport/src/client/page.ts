// All that the client takes from its surroundings, so that a simulation can stand in for a browser.

export interface Page {
  /** Resolves relative endpoints. Node has none. */
  url(): string | undefined;
  now(): number;
  /** Calls `action` once, after `ms`. Returns a function that calls it off. */
  after(ms: number, action: () => void): () => void;
  random(): number;
  createId(): string;
  /** Shared by the origin's tabs. Absent in Node, and where the browser forbids it. */
  storage?: Pick<Storage, "getItem" | "setItem" | "removeItem" | "key" | "length">;
  /** Hears what other tabs store. */
  onStorage(listener: (key: string, value: string) => void): () => void;
  /** Hears the tab wake, and the network go or return. */
  onNetwork(listener: (change: "wake" | "offline") => void): () => void;
  /** Whether this is a tab that nobody looks at. */
  isHidden?(): boolean;
  /** Runs `task` alone among the origin's tabs, where the browser can. */
  lock<Result>(name: string, task: () => Promise<Result>): Promise<Result>;
  /** What the page's readers share, by a name that says which part owns it. */
  shared: Map<string, unknown>;
}

/** Starts every key that we store. The number is the version of what is stored under them. */
export const STORAGE_PREFIX = "assistant-elements:1:";

const PAGE = Symbol.for("assistant-elements.page.1");

/** One for the whole program, however many copies of the package it holds. */
export function thisPage(): Page {
  return ((globalThis as { [PAGE]?: Page })[PAGE] ??= createPage());
}

/** Storage can be full or forbidden. The page then goes on with what it has in memory. */
export function store({ storage }: Page, key: string, value: string | null): void {
  try {
    if (value === null) storage?.removeItem(key);
    else storage?.setItem(key, value);
  } catch {
    // What is there is out of date, and must not come back after a reload.
    storage?.removeItem(key);
  }
}

function createPage(): Page {
  const view = typeof document === "undefined" ? null : document.defaultView;
  const listen = (listeners: Record<string, (event: StorageEvent) => void>): (() => void) => {
    const abort = new AbortController();
    for (const [type, listener] of Object.entries(listeners)) {
      view?.addEventListener(type, listener as EventListener, { signal: abort.signal });
    }
    return () => abort.abort();
  };
  return {
    url: () => view?.document.baseURI,
    now: () => Date.now(),
    after(ms, action) {
      const timer = setTimeout(action, ms);
      return () => clearTimeout(timer);
    },
    random: () => Math.random(),
    // A plain http: page has no crypto.randomUUID.
    createId: () => Array.from(crypto.getRandomValues(new Uint32Array(4)), (n) => n.toString(36)).join("-"),
    storage: storageOf(view),
    onStorage: (listener) =>
      listen({
        storage: ({ key, newValue }) => key !== null && newValue !== null && listener(key, newValue),
      }),
    onNetwork: (listener) =>
      listen({
        online: () => listener("wake"),
        offline: () => listener("offline"),
        visibilitychange: () => view?.document.hidden || listener("wake"),
      }),
    isHidden: () => !!view?.document.hidden,
    lock: async (name, task) => (storageOf(view) && view?.navigator.locks?.request(name, task)) ?? task(),
    shared: new Map(),
  };
}

function storageOf(view: Window | null): Storage | undefined {
  try {
    return view?.localStorage;
  } catch {
    return undefined;
  }
}
