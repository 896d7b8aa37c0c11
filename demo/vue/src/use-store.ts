import { onScopeDispose, shallowRef, type Ref } from "vue";

/** A store's value as a ref. Shallow, since a snapshot is replaced and never changed. */
export function useStore<Value>(store: { get(): Value; listen(changed: () => void): () => void }) {
  const value = shallowRef(store.get());
  onScopeDispose(store.listen(() => (value.value = store.get())));
  return value as Readonly<Ref<Value>>;
}
