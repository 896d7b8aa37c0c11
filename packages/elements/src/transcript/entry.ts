import { html, nothing, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import { isSettled, type Phase, type Turn } from "../../../transport/src/protocol/conversation.js";
import { renderDelivery } from "./delivery.js";
import { renderEnding } from "./ending.js";
import { answersOf, isTurn, rowsOf, type Entry, type Row } from "./entries.js";
import { renderActions, renderRow } from "./messages.js";
import type { View } from "./view.js";

/** A delivery and a turn share this template, so a bubble stays the same node when it is accepted. */
export function renderEntry(entry: Entry, latest: boolean, phase: Phase, view: View): TemplateResult {
  const rows = rowsOf(entry);
  const working = isTurn(entry) && entry.status === "working";
  const drawn = rows.map((row, index) => {
    const content = renderRow(row, working && index === rows.length - 1, view);
    if (Array.isArray(row) || row.role !== "user") return content;
    const below = isTurn(entry)
      ? guard([row, view], () => renderActions([row], view))
      : renderDelivery(entry, view);
    return html`<div class="input">
      ${content}
      <div class="below">${below}</div>
    </div>`;
  });
  if (!isTurn(entry)) return frame(drawn, nothing, nothing);
  if (!isSettled(entry)) return frame(drawn, nothing, working ? status(rows.at(-1), phase, view) : nothing);
  return frame(drawn, renderEnding(entry, latest, view), actions(entry, view));
}

// The last line is always there, so nothing moves when the status gives way to the actions.
function frame(rows: unknown, ending: unknown, lastLine: unknown): TemplateResult {
  return html`${rows}${ending}
    <div class="below">${lastLine}</div>`;
}

function actions(turn: Turn, view: View): unknown {
  return renderActions(answersOf(turn), view);
}

/** Text that is arriving speaks for itself. */
function status(last: Row | undefined, phase: Phase, { strings }: View): TemplateResult | typeof nothing {
  const special = phase === "retrying" || phase === "compacting";
  const newest = Array.isArray(last) ? last.at(-1) : last;
  if (!special && newest?.status === "inProgress" && newest.text) return nothing;
  return html`<div class="working" part="working" role="status">
    ${strings[special ? phase : "working"]}
  </div>`;
}
