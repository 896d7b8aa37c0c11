import type { View } from "./nodes.js";

const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufeff\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;

/**
 * A container's direction, by the first letter near its start that is not code. `dir="auto"` will not do: it
 * passes over children that have a direction of their own.
 */
export function directionOf(views: readonly View[]): "ltr" | "rtl" | undefined {
  const letter = firstLetter(views, "code");
  if (letter && RIGHT_TO_LEFT.test(letter)) return "rtl";
  return letter || firstLetter(views) ? "ltr" : undefined;
}

function firstLetter(views: readonly View[], exceptTag?: string): string | undefined {
  for (const view of views.slice(0, 4)) {
    const letter =
      typeof view === "string"
        ? /\p{L}/u.exec(view)?.[0]
        : view.tag !== exceptTag && firstLetter(view.children, exceptTag);
    if (letter) return letter;
  }
  return undefined;
}
