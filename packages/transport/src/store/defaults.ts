// Reads the defaults of a DOM subtree. It is in the first script, so setting them is left to scope.ts.
import type { RetainOptions } from "./retained.js";

/** Registered by name, so that the script's elements find what a bundled copy has set. */
export const DEFAULTS: unique symbol = Symbol.for("assistant-elements.defaults.1");

/** Fired at the document when any subtree's defaults change. */
export const DEFAULTS_CHANGED = "assistant-defaults-changed";

export type Configurable = Node & { host?: Node; [DEFAULTS]?: RetainOptions };

/** Those of every configured ancestor, through shadow roots. The nearest wins. */
export function defaultsAt(node: Configurable | undefined): RetainOptions {
  return node ? { ...defaultsAt(node.parentNode ?? node.host), ...node[DEFAULTS] } : {};
}

/** Fills in what `own` leaves undefined or null, which is what a removed attribute leaves. */
export function withDefaults<Options extends RetainOptions>(own: Options, defaults: RetainOptions): Options {
  const all: Record<string, unknown> = { ...defaults, ...(own.endpoint && { backend: undefined }) };
  for (const name in own) all[name] = own[name] ?? all[name];
  return all as Options;
}

/** Whether the conversation cannot be named or reached yet. */
export function isWaiting({ conversationId, auth, getToken, backend }: RetainOptions): boolean {
  return conversationId === "" || (auth === "token" && !getToken && !backend);
}
