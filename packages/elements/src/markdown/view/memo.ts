import { childAt, childCount, type Block } from "../stream/blocks.js";
import type { View } from "./nodes.js";

/** How many children share a wrapper in a long block, which the browser can then pass over as one. */
export const GROUP_SIZE = 50;

type Entry = { views: View[]; validFor: number | "ever" };
type Series = { variant: unknown; items: Entry[]; groups: Entry[] };

export interface SeriesOptions {
  item(child: Block, index: number): View[];
  group(views: View[], index: number): View[];
  /** Whatever else the views depend on. */
  variant?: unknown;
}

/** Remembers the views of settled blocks, so that an update costs only what is still changing. */
export class Memo {
  readonly #series = new WeakMap<Block[], Series>();
  #round = 0;
  #provisionalCount = 0;

  /** Says that the view being made depends on something that may change: a definition, a consent, a download. */
  provisional(): void {
    this.#provisionalCount++;
  }

  /** Forgets every provisional view. */
  reconsider(): void {
    this.#round++;
  }

  /** The views of a block's children, in groups. */
  series(block: Block, { item, group, variant }: SeriesOptions): View[] {
    const settled = block.settled?.length ?? 0;
    const known = this.#seriesOf(block, variant);
    const count = childCount(block);
    const itemAt = (index: number) => {
      const child = childAt(block, index);
      return child ? item(child, index) : [];
    };
    const groupAt = (number: number) => {
      const views: View[] = [];
      for (let index = number * GROUP_SIZE; index < Math.min(count, (number + 1) * GROUP_SIZE); index++) {
        append(views, index < settled ? this.#recall(known.items, index, itemAt) : itemAt(index));
      }
      return group(views, number);
    };
    const views: View[] = [];
    for (let number = 0; number * GROUP_SIZE < count; number++) {
      const isSettled = (number + 1) * GROUP_SIZE <= settled;
      append(views, isSettled ? this.#recall(known.groups, number, groupAt) : groupAt(number));
    }
    return views;
  }

  #seriesOf({ settled }: Block, variant: unknown): Series {
    let series = settled && this.#series.get(settled);
    if (!series || series.variant !== variant) {
      series = { variant, items: [], groups: [] };
      if (settled) this.#series.set(settled, series);
    }
    return series;
  }

  #recall(entries: Entry[], index: number, make: (index: number) => View[]): View[] {
    const entry = entries[index];
    if (entry?.validFor === "ever") return entry.views;
    if (entry?.validFor === this.#round) {
      this.provisional();
      return entry.views;
    }
    const before = this.#provisionalCount;
    const views = make(index);
    entries[index] = { views, validFor: this.#provisionalCount === before ? "ever" : this.#round };
    return views;
  }
}

// Spreading a very long array into push() overflows the stack.
function append(target: View[], views: View[]): void {
  for (const view of views) target.push(view);
}
