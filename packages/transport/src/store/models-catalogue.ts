// The models that the server offers to whoever is signed in.
import { atom, computed, type ReadableAtom } from "nanostores";
import type { Problem } from "../protocol/problem.js";
import type { ModelOption } from "../protocol/settings.js";
import { whileHeld, type Holders } from "./holders.js";
import { problemOf } from "./outgoing.js";
import type { State } from "./state.js";

export type ModelCatalogue =
  // The server has none, or the conversation has not loaded.
  | { state: "absent" }
  | { state: "loading" }
  | { state: "ready"; models: ModelOption[] }
  | { state: "failed"; problem: Problem };

export interface SharedCatalogue extends Holders {
  $catalogue: ReadableAtom<ModelCatalogue>;
  reload(): Promise<void>;
}

export function shareCatalogue(state: State): SharedCatalogue {
  const $catalogue = atom<ModelCatalogue>({ state: "absent" });
  // Each actor has a catalogue of its own.
  const $audience = computed(state.$snapshot, (snapshot) =>
    snapshot?.capabilities.models ? state.era : null,
  );
  let requests = 0;

  function clear(): void {
    requests++;
    $catalogue.set({ state: "absent" });
  }

  /** A list that is there stays until a newer one comes. */
  async function reload(): Promise<void> {
    if ($audience.get() === null || !state.backend.models) return;
    const request = ++requests;
    const hasList = $catalogue.get().state === "ready";
    if (!hasList) $catalogue.set({ state: "loading" });
    try {
      const { models } = await state.backend.models();
      if (request === requests) $catalogue.set({ state: "ready", models });
    } catch (error) {
      if (request === requests && !hasList) $catalogue.set({ state: "failed", problem: problemOf(error) });
    }
  }

  const holders = whileHeld(() => [
    $audience.subscribe(() => {
      clear();
      void reload();
    }),
    state.$connection.listen((connection) => {
      if (connection.state === "live" && $catalogue.get().state === "failed") void reload();
    }),
    clear,
  ]);
  return { $catalogue, reload, ...holders };
}

export function isSameModel(a: Pick<ModelOption, "provider" | "model">, b: typeof a | null): boolean {
  return a.provider === b?.provider && a.model === b.model;
}

/** Those that hold every word of `search`, in any of their names or their description. */
export function matching(models: ModelOption[], search: string): ModelOption[] {
  const words = search.toLowerCase().split(/\s+/);
  return models.filter(({ provider, model, label, description }) => {
    const text = [provider, model, label, description].join(" ").toLowerCase();
    return words.every((word) => text.includes(word));
  });
}
