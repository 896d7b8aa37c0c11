import type { ConversationOperations } from "../../../transport/src/protocol/operations.js";
import type { Configuration, Engine } from "../engines/contract.js";
import type { Storage } from "../storage/contract.js";
import { logToConsole, systemClock, type Clock, type Context, type Log } from "./environment.js";
import { runtimeLimits, withDefaults, type RuntimeLimits } from "./limits.js";

type Awaitable<Value> = Value | Promise<Value>;

/** All that a turn keeps of the context that sent it. */
export interface Sender {
  actor: string;
  workspace?: string;
  surface?: string;
}

export interface RuntimeOptions {
  storage: Storage;
  /** The first is the default. An engine's key is what is stored. */
  engines: Record<string, Engine>;
  configuration?: Configuration;
  /** Names a scope that several actors share. Without a name, it is the actor's and the workspace's own. */
  scope?: (request: { context: Context; conversationId?: string }) => Awaitable<string | undefined>;
  /** Must return true. Whatever shows a conversation, its events included, is the operation "read". */
  authorize?: (request: {
    context: Context;
    conversationId: string;
    operation: keyof ConversationOperations;
  }) => Awaitable<boolean>;
  /** The context for work that outlives its request. Null makes it wait for that actor's next request. */
  restoreContext?: (sender: Sender & { conversationId: string }) => Awaitable<Context | null>;
  limits?: Partial<RuntimeLimits>;
  log?: Log;
  clock?: Clock;
  createId?: () => string;
}

export interface Settings extends Pick<RuntimeOptions, "storage" | "scope" | "authorize" | "restoreContext"> {
  engineKey: string;
  engine: Engine;
  configuration: Configuration;
  limits: RuntimeLimits;
  log: Log;
  clock: Clock;
  createId: () => string;
}

export function toSettings(options: RuntimeOptions): Settings {
  if (typeof options?.storage?.write !== "function") {
    throw new TypeError("The runtime needs a storage, such as storage: memoryStorage().");
  }
  const [engineKey, engine] = Object.entries(options.engines ?? {})[0] ?? [];
  if (engineKey === undefined || typeof engine?.run !== "function") {
    throw new TypeError("The runtime needs an engine, such as engines: { demo: demoEngine() }.");
  }
  return {
    ...options,
    engineKey,
    engine,
    configuration: options.configuration ?? {},
    limits: withDefaults(runtimeLimits, options.limits),
    log: guarded(options.log ?? logToConsole),
    clock: options.clock ?? systemClock,
    createId: options.createId ?? (() => crypto.randomUUID()),
  };
}

/** The log is called while failures are handled, so its own failure must not get in the way. */
function guarded(log: (...entry: Parameters<Log>) => unknown): Log {
  return (entry) => void new Promise((resolve) => resolve(log(entry))).catch(() => logToConsole(entry));
}
