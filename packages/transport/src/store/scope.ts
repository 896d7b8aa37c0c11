import { thisPage } from "../client/page.js";
import { DEFAULTS, DEFAULTS_CHANGED, defaultsAt, withDefaults, type Configurable } from "./defaults.js";
import { forgetActor } from "./registry.js";
import type { RetainedConversation, RetainOptions } from "./retained.js";
import { retainTask, type Task } from "./scope-task.js";

const INHERITED = [
  "endpoint",
  "backend",
  "auth",
  "getToken",
  "request",
  "surface",
  "workspace",
  "clearDraftOn",
] as const;

type ActorKey = string | null | undefined;

/** A nanostores or Svelte store: it calls the listener at once, and at each change. */
interface ActorStore {
  subscribe(listener: (actorKey: ActorKey) => void): () => void;
}

export interface ConversationDefaults extends Pick<RetainOptions, (typeof INHERITED)[number]> {
  /** The page's name for whoever is signed in. While it is null or empty, everything waits. */
  actorKey?: ActorKey | ActorStore;
}

export interface ConversationScope {
  /** Holds a conversation with no view, under these defaults, until it is released or the actor changes. */
  retain(options?: RetainOptions): RetainedConversation;
  /** Takes the defaults away, and releases what `retain` still holds. */
  release(): void;
}

const scopes = new WeakMap<Node, Scope>();
/** Outlives a scope, since a framework's effect releases one before it configures the next. */
const lastActors = new WeakMap<Node, string | undefined>();

/** Sets the defaults for every element under `root`. Calling it again replaces them, in the same scope. */
export function configureAssistantConversations(
  root: Node,
  defaults: ConversationDefaults,
): ConversationScope {
  check(root, defaults);
  const scope = scopes.get(root) ?? new Scope(root);
  scopes.set(root, scope);
  scope.configure(defaults);
  return scope;
}

class Scope implements ConversationScope {
  readonly #root: Configurable;
  readonly #document: Node;
  readonly #tasks = new Map<Task, RetainOptions>();
  #given: ConversationDefaults = {};
  #unsubscribe: (() => void) | undefined;

  // These stay the same when new functions are given, so nothing reconnects and all readers share.
  readonly #stable: RetainOptions = {
    getToken: () => this.#given.getToken?.(),
    request: (url, init) => (this.#given.request ?? fetch)(url, init),
  };

  constructor(root: Node) {
    this.#root = root;
    this.#document = root.ownerDocument ?? root;
    this.#document.addEventListener(DEFAULTS_CHANGED, this.#retireTasks);
  }

  configure(given: ConversationDefaults): void {
    const { actorKey } = given;
    this.#unsubscribe?.();
    this.#unsubscribe = undefined;
    this.#given = { ...given };
    if (isStore(actorKey)) this.#unsubscribe = actorKey.subscribe((key) => this.#publish(key ?? ""));
    else this.#publish(actorKey === null ? "" : actorKey);
  }

  readonly retain = (own: RetainOptions = {}): RetainedConversation => {
    if (scopes.get(this.#root) !== this)
      throw new Error("This scope was released. Call configureAssistantConversations again for a new one.");
    const options = this.#resolve(own);
    if (options.actorKey === "") throw new Error("Nobody is signed in. Retain it once actorKey has a value.");
    const task: Task = retainTask(options, () => this.#tasks.delete(task));
    this.#tasks.set(task, own);
    return task.conversation;
  };

  readonly release = (): void => {
    if (scopes.get(this.#root) !== this) return;
    scopes.delete(this.#root);
    this.#unsubscribe?.();
    for (const task of this.#tasks.keys()) task.conversation.release();
    this.#document.removeEventListener(DEFAULTS_CHANGED, this.#retireTasks);
    delete this.#root[DEFAULTS];
    // An effect configures again at once, and nothing should act on the gap.
    queueMicrotask(() => this.#document.dispatchEvent(new Event(DEFAULTS_CHANGED)));
  };

  #resolve(own: RetainOptions): RetainOptions {
    return withDefaults(own, defaultsAt(this.#root));
  }

  #publish(actorKey: string | undefined): void {
    const named = INHERITED.filter((name) => this.#given[name]);
    this.#root[DEFAULTS] = {
      // A nearer endpoint takes the place of a backend from further out.
      ...(this.#given.endpoint && { backend: undefined }),
      ...Object.fromEntries(named.map((name) => [name, this.#stable[name] ?? this.#given[name]])),
      ...(actorKey !== undefined && { actorKey }),
    };
    const before = lastActors.get(this.#root);
    lastActors.set(this.#root, actorKey);
    // Also where no view is open to do so.
    if (before && before !== this.#resolve({}).actorKey) forgetActor(thisPage(), before);
    this.#document.dispatchEvent(new Event(DEFAULTS_CHANGED));
  }

  /** The change may be an outer scope's. */
  readonly #retireTasks = (): void => {
    for (const [task, own] of this.#tasks) if (this.#resolve(own).actorKey !== task.actorKey) task.retire();
  };
}

function isStore(actorKey: unknown): actorKey is ActorStore {
  return typeof (actorKey as Partial<ActorStore> | null)?.subscribe === "function";
}

function check(root: Node, defaults: ConversationDefaults): void {
  const refuse = (detail: string): never => {
    throw new TypeError(`configureAssistantConversations: ${detail}`);
  };
  if (!root?.nodeType) refuse("the root must be a DOM node, such as document. Call it in the browser.");
  const { actorKey, ...rest } = defaults ?? refuse("give the defaults as the second argument.");
  if (typeof (actorKey ?? "") !== "string" && !isStore(actorKey))
    refuse(
      "actorKey must be a string, null or a store. To follow a ref or a getter, call again when it changes.",
    );
  const unknown = Object.keys(rest).find((name) => !(INHERITED as readonly string[]).includes(name));
  if (unknown) refuse(`"${unknown}" cannot be a default. Use actorKey, ${INHERITED.join(", ")}.`);
}
