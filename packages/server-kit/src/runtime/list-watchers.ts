// Tells those who show a list of conversations when it is worth reading again.
import { toCursor } from "../../../transport/src/protocol/cursor.js";
import type { ListFrame } from "../../../transport/src/protocol/frames.js";
import type { StorageKey } from "../storage/contract.js";
import { isAllowed, scopeOf } from "./access.js";
import { inBackground, type Context } from "./environment.js";
import type { Settings } from "./settings.js";

type Watcher = (conversationId: string) => void;

export class ListWatchers {
  readonly #byScope = new Map<string, Set<Watcher>>();

  changed({ scope, id }: StorageKey): void {
    for (const watcher of this.#byScope.get(scope) ?? []) watcher(id);
  }

  watch(scope: string, watcher: Watcher): () => void {
    const watchers = this.#byScope.get(scope) ?? new Set();
    this.#byScope.set(scope, watchers.add(watcher));
    return () => {
      if (watchers.delete(watcher) && watchers.size === 0) this.#byScope.delete(scope);
    };
  }
}

export interface ListSource {
  subscribe(listener: (event: ListFrame["event"]) => void, from: { cursor?: string }): Promise<() => void>;
}

export async function listOf(settings: Settings, context: Context): Promise<ListSource> {
  const scope = await scopeOf(settings, context);
  return {
    async subscribe(listener, { cursor }) {
      let sequence = Number(/^0\.(\d{1,15})$/.exec(cursor ?? "")?.[1] ?? 0);
      let open = true;
      const tell = (): void =>
        listener({ type: "list", cursor: toCursor({ epoch: 0, sequence: ++sequence }) });
      const stop = settings.lists.watch(scope, (id) =>
        inBackground(settings.log, id, async () => {
          if ((await isAllowed(settings, context, id, "read")) && open) tell();
        }),
      );
      // Nothing is kept of what changed while the subscriber was away.
      tell();
      return () => {
        open = false;
        stop();
      };
    },
  };
}
