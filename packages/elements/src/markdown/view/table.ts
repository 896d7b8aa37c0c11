import { childCount, type Block } from "../stream/blocks.js";
import type { Context } from "./context.js";
import { directionOf } from "./direction.js";
import { inlineViews } from "./inline.js";
import { GROUP_SIZE } from "./memo.js";
import { h, type View } from "./nodes.js";

/** A cell with more text gets room for several words on a line, even if the table then scrolls. */
const LABEL_LENGTH = 20;

export function tableView(block: Block, context: Context): View {
  const rowView = (row: Block) => h("tr", {}, row.children.map(cellView));
  const cellView = (cell: Block) => {
    const content = inlineViews(cell, context);
    const kind = lengthOf(content) > LABEL_LENGTH ? "prose" : undefined;
    return h(cell.type, { class: kind, align: cell.info || undefined, dir: "auto" }, content);
  };

  const head = h("thead", {}, block.head ? [rowView(block.head)] : []);
  const bodies = context.memo.series(block, {
    item: (row) => [rowView(row)],
    group: (rows) => [h("tbody", {}, rows)],
  });
  // Fitting columns to their content measures every row for each new one, so a long table fixes them.
  const fixed = childCount(block) > GROUP_SIZE ? { class: "long", style: columnStyle(block) } : {};
  const frame = { part: "table", role: "group", "aria-label": context.strings.table, tabindex: "0" };
  return h("div", { ...frame, dir: directionOf([head]) }, [h("table", fixed, [head, ...bodies])]);
}

function lengthOf(views: readonly View[]): number {
  return views.reduce(
    (sum, view) => sum + (typeof view === "string" ? view.length : lengthOf(view.children)),
    0,
  );
}

/** Shares the width by the longest text of each column, in the first rows. */
function columnStyle({ head, settled = [], children }: Block): string {
  const rows = [head, ...settled.slice(0, GROUP_SIZE), ...children.slice(0, GROUP_SIZE)].slice(0, GROUP_SIZE);
  const lengths = (head?.children ?? []).map((_, column) =>
    Math.max(...rows.map((row) => row?.children[column]?.text.length ?? 0)),
  );
  const least = lengths.map((length) => Math.min(length, 14) + 6);
  const columns = lengths.map((length, column) => `minmax(${least[column]}ch,${Math.min(length, 60) + 6}fr)`);
  return `--_columns:${columns.join(" ")};min-width:${least.reduce((sum, width) => sum + width, 0)}ch`;
}
