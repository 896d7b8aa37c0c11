/** The item that an arrow, Home or End leads to from the one at `index`. Undefined for any other key. */
export function itemAfterKey<Item>(
  { key }: KeyboardEvent,
  items: Item[],
  index: number,
  wrap = false,
): Item | undefined {
  const last = items.length - 1;
  const wanted = { ArrowDown: index + 1, ArrowUp: index - 1, Home: 0, End: last }[key];
  if (wanted === undefined) return undefined;
  return wrap ? items.at(wanted % items.length) : items[Math.max(0, Math.min(wanted, last))];
}

/** Keeps a key that we have used from the browser and from the page. */
export function consume(event: Event): void {
  event.preventDefault();
  event.stopPropagation();
}
