/** Puts each value in the place of its `{name}`. */
export function fill(template: string, values: Record<string, string>): string {
  return template.replace(/\{(\w+)\}/g, (whole, name: string) => values[name] ?? whole);
}

/** The words that any element may need. */
export interface SharedStrings {
  /** Why an action failed, when the server that had answered before is out of reach. */
  unreachable: string;
}

export const sharedStrings: Readonly<SharedStrings> = {
  unreachable: "The assistant cannot be reached. Check your connection and try again.",
};
