export interface Lazy<Value> {
  readonly value: Value | undefined;
  /** The value if it is here. The first call starts to load it. */
  request(): Value | undefined;
}

/** Each is called when something has loaded, so that text shown without it can be shown again. */
export const loadListeners: Set<() => void> = new Set();

export function lazy<Value>(load: () => Promise<Value>): Lazy<Value> {
  let value: Value | undefined;
  let loading: Promise<void> | undefined;
  const announce = (loaded: Value) => {
    value = loaded;
    for (const listener of loadListeners) listener();
  };
  const report = (error: unknown) => {
    console.warn("assistant-markdown: a part of the script did not load, so some text stays plain.", error);
  };
  return {
    get value() {
      return value;
    },
    request() {
      loading ??= load().then(announce, report);
      return value;
    },
  };
}
