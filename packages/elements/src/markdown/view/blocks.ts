import { childAt, childCount, type Block } from "../stream/blocks.js";
import { codeView } from "./code.js";
import type { Context } from "./context.js";
import { directionOf } from "./direction.js";
import { inlineViews } from "./inline.js";
import { h, type View } from "./nodes.js";
import { tableView } from "./table.js";

const TASK = /^\[([ x])\](?=\s)/i;

/** The views of a container's children. */
export function contentViews(block: Block, context: Context): View[] {
  return context.memo.series(block, { item: (child) => blockViews(child, context), group });
}

// Up to a hundred children, the structure is that of plain HTML.
function group(views: View[], index: number): View[] {
  return index < 2 ? views : [h("div", { class: "group" }, views)];
}

function blockViews(block: Block, context: Context): View[] {
  switch (block.type) {
    case "definition":
      return [];
    case "hr":
      return [h("hr")];
    case "fence":
    case "pre":
      return [codeView(block, context)];
    case "table":
      return [tableView(block, context)];
    case "ul":
    case "ol":
      return [listView(block, context)];
    case "blockquote": {
      const content = contentViews(block, context);
      return [h("blockquote", { part: "blockquote", dir: directionOf(content) }, content)];
    }
    case "details":
      return [detailsView(block, context)];
    default:
      return [h(block.type, { dir: "auto" }, inlineViews(block, context))];
  }
}

function detailsView(block: Block, context: Context): View {
  const content = contentViews(block, context);
  if (childAt(block, 0)?.type !== "summary") content.unshift(h("summary", {}, [context.strings.details]));
  return h("details", { part: "details", open: block.info ? "" : undefined }, content);
}

function listView(list: Block, context: Context): View {
  const loose = !!list.loose;
  const items = context.memo.series(list, {
    variant: loose,
    item: (item) => [itemView(item, loose, context)],
    group,
  });
  if (list.type === "ul") return h("ul", {}, items);
  const digits = String(Number(list.info || 1) + childCount(list) - 1).length;
  return h(
    "ol",
    { start: list.info || undefined, style: digits > 2 ? `--_digits:${digits}` : undefined },
    items,
  );
}

function itemView(item: Block, loose: boolean, context: Context): View {
  const first = childAt(item, 0);
  const task = first?.type === "p" ? TASK.exec(first.text) : null;
  const content = context.memo.series(item, {
    variant: loose,
    group,
    item: (child, index) => {
      if (child.type !== "p") return blockViews(child, context);
      const text =
        task && index === 0
          ? [
              checkbox(task[1] !== " ", context),
              ...inlineViews({ ...child, text: child.text.slice(3) }, context),
            ]
          : inlineViews(child, context);
      return loose ? [h("p", { dir: "auto" }, text)] : text;
    },
  });
  return h("li", { class: task ? "task" : undefined, dir: directionOf(content) }, content);
}

function checkbox(done: boolean, { strings }: Context): View {
  return h("input", {
    type: "checkbox",
    disabled: "",
    checked: done ? "" : undefined,
    "aria-label": strings.task,
  });
}
