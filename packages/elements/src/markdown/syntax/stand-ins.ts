// The script's build gives markdown-it this module in place of two of its dependencies, which are
// large tables. Any other bundler uses the real ones, with the same result.
import { entityTable } from "./entities.js";

const COMMON_ENTITIES: Record<string, string | undefined> = {
  "&amp;": "&",
  "&lt;": "<",
  "&gt;": ">",
  "&quot;": '"',
  "&apos;": "'",
  "&nbsp;": "\u00a0",
};

/** For `entities`. A rarer name stays as it was written until the table has loaded. */
export function decodeHTMLStrict(reference: string): string {
  return COMMON_ENTITIES[reference] ?? entityTable.request()?.(reference) ?? reference;
}

/** For `uc.micro`: the browser has these tables already. */
export const P: RegExp = /\p{P}/u;
export const S: RegExp = /\p{S}/u;
