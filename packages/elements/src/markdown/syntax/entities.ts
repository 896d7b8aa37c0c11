import { lazy, type Lazy } from "../lazy.js";

const COMMON: Record<string, string | undefined> = {
  "&amp;": "&",
  "&lt;": "<",
  "&gt;": ">",
  "&quot;": '"',
  "&apos;": "'",
  "&nbsp;": "\u00a0",
};

export const entityTable: Lazy<(text: string) => string> = lazy(
  async () => (await import("./entity-table.js")).decodeHTMLStrict,
);

/**
 * The script's build gives markdown-it this in place of the `entities` package, whose table would be a
 * third of the element's size. A rarer name stays as it was written until the table has loaded.
 */
export function decodeHTMLStrict(reference: string): string {
  return COMMON[reference] ?? entityTable.request()?.(reference) ?? reference;
}
