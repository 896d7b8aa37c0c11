import { html, nothing, type TemplateResult } from "lit";
import type { Message, TextMessage } from "../../../transport/src/protocol/conversation.js";
import { markdownParts } from "../markdown/parts.js";
import { alertIcon, checkIcon, chevronRightIcon, copyIcon, icon } from "../shared/icons.js";
import { fill } from "../shared/strings.js";
import type { Row } from "./entries.js";
import { formatTime } from "./time.js";
import type { View } from "./view.js";

const FOLD_LENGTH = 360;
const FOLD_LINES = 4;
/** More than four lines can show at any width. The rest of a folded message costs no layout. */
const FOLDED_TEXT = 2000;
const forwardedParts = markdownParts.join();

/** `live` is true of the last row of a working turn. */
export function renderRow(row: Row, live: boolean, view: View): TemplateResult {
  if (Array.isArray(row)) return reasoning(row, live, view);
  if (row.role === "user") return userMessage(row, view);
  const isMarkdown = row.role === "assistant" || row.role === "commentary";
  const label = row.role === "assistant" ? speaker(view.strings.assistantSaid) : nothing;
  return html`${label}${message(row, isMarkdown ? markdown(row, view) : plain(row.text))}`;
}

/** Copy and the time, for a message or for a turn's whole answer. */
export function renderActions(messages: Message[], view: View): TemplateResult | typeof nothing {
  const last = messages.at(-1);
  if (!last) return nothing;
  const { strings, copied } = view;
  const ok = copied?.id === last.messageId ? copied.ok : undefined;
  const label = ok === undefined ? strings.copy : ok ? strings.copied : strings.copyFailed;
  const copy = (): void => view.copy(last.messageId, messages.map(({ text }) => text).join("\n\n"));
  return html`<div class="actions" part="message-actions">
    <button class="icon-button" part="message-copy" aria-label=${label} title=${label} @click=${copy}>
      ${icon(ok === undefined ? copyIcon : ok ? checkIcon : alertIcon)}
    </button>
    <time part="message-time" datetime=${last.at}>${formatTime(last.at)}</time>
  </div>`;
}

function userMessage(input: TextMessage, view: View): TemplateResult {
  const { messageId, text } = input;
  const { strings } = view;
  const folds = text.length > FOLD_LENGTH || text.trimEnd().split("\n").length > FOLD_LINES;
  const folded = folds && !view.opened.has(messageId);
  const shown = folded ? text.slice(0, FOLDED_TEXT) : text;
  const body =
    view.userMessageFormat === "markdown" ? markdown({ ...input, text: shown }, view) : plain(shown);
  const toggle = folds
    ? html`<button
        class="disclosure"
        part="read-more"
        aria-expanded=${!folded}
        @click=${() => view.unfold(messageId)}
      >
        ${folded ? strings.readMore : strings.showLess}
      </button>`
    : nothing;
  const content = html`<div class=${folded ? "folded" : nothing}>${body}</div>
    ${toggle}`;
  return html`${speaker(strings.userSaid)}${message(input, content)}`;
}

function reasoning(group: [Message, ...Message[]], live: boolean, view: View): TemplateResult {
  const { strings } = view;
  const { messageId } = group[0];
  const open = view.opened.has(messageId);
  const firstShown = open ? 0 : group.length - (live ? view.progressPreviewLimit : 0);
  const count = group.length > 1 ? fill(strings.steps, { count: `${group.length}` }) : strings.oneStep;
  // A hidden entry keeps its place in the list, so that the shown ones keep their DOM.
  const entries = group.map((one, index) =>
    index < firstShown ? nothing : message(one, markdown(one, view)),
  );
  return html`<div class="reasoning" part="reasoning">
    <button
      class="disclosure"
      part="reasoning-toggle"
      aria-expanded=${open}
      @click=${() => view.unfold(messageId)}
    >
      ${live ? strings.thinking : `${strings.reasoning} · ${count}`}${icon(chevronRightIcon)}
    </button>
    <div class=${open ? "steps" : "steps preview"} ?hidden=${firstShown >= group.length}>${entries}</div>
  </div>`;
}

function message({ role }: Message, content: TemplateResult): TemplateResult {
  return html`<div class="message ${role}" part="message message-${role}">${content}</div>`;
}

function speaker(words: string): TemplateResult {
  return html`<span class="visually-hidden">${words}</span>`;
}

function plain(text: string): TemplateResult {
  return html`<div class="plain" dir="auto">${text}</div>`;
}

function markdown(source: Message, view: View): TemplateResult {
  return html`<assistant-markdown
    exportparts=${forwardedParts}
    .text=${source.text}
    .streaming=${source.status === "inProgress"}
    .sources=${"sources" in source ? source.sources : undefined}
    .imageOrigins=${view.imageOrigins}
    .fenceRenderers=${view.fenceRenderers}
    .strings=${view.strings}
  ></assistant-markdown>`;
}
