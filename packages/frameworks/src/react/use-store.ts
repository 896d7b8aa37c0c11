import type { ReadableAtom } from "nanostores";
import { useCallback, useSyncExternalStore } from "react";

/** `initial` stands in on the server, and while there is no store. It must be the same at each render. */
export function useStore<Value>(store: ReadableAtom<Value> | undefined, initial: Value): Value {
  const subscribe = useCallback((changed: () => void) => store?.listen(changed) ?? (() => {}), [store]);
  return useSyncExternalStore(
    subscribe,
    () => (store ? store.get() : initial),
    () => initial,
  );
}
