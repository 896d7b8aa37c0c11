import { isPlainObject } from "../../../transport/src/protocol/json.js";

/** The same text for the same data, in whatever order its fields came. */
export function canonical(data: unknown): string | undefined {
  const byName = ([a]: [string, unknown], [b]: [string, unknown]): number => (a < b ? -1 : 1);
  return JSON.stringify(data, (_, value: unknown) =>
    isPlainObject(value) ? Object.fromEntries(Object.entries(value).sort(byName)) : value,
  );
}
