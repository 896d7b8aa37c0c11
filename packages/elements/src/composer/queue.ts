import { html, nothing, type TemplateResult } from "lit";
import { repeat } from "lit/directives/repeat.js";
import type { Message, Snapshot } from "../../../transport/src/protocol/conversation.js";
import type { RetainedConversation } from "../../../transport/src/store/retained.js";
import { clockIcon, closeIcon, editIcon, icon, paperclipIcon } from "../shared/icons.js";
import type { View } from "../shared/lazy-view.js";
import { buttonStyles } from "../shared/theme.js";
import type { Watch } from "../shared/watch.js";
import type { Words } from "../shared/words.js";
import { queueStyles } from "./queue.styles.js";
import type { ComposerStrings } from "./strings.js";

/** More than one line can show. */
const PREVIEW_LENGTH = 300;

/** Runs an action whose button is about to go away. */
export type Act = (action: (conversation: RetainedConversation) => unknown) => void;

/** The messages that the server holds and has not begun to answer. */
export function queueView(snapshot: Watch<Snapshot | null>, words: Words<ComposerStrings>, act: Act): View {
  return {
    styles: [buttonStyles, queueStyles],
    render: () => snapshot.value && renderQueue(snapshot.value, words, act),
  };
}

function renderQueue(
  { queue, queuePaused }: Snapshot,
  { value: strings, locale }: Words<ComposerStrings>,
  act: Act,
): TemplateResult | typeof nothing {
  const inputs = (steers: boolean): Message[] =>
    queue.flatMap((turn) =>
      turn.origin === "user" && !!turn.steersTurnId === steers ? turn.messages.slice(0, 1) : [],
    );
  const steering = inputs(true);
  // In the order in which the server takes them.
  const messages = [...steering, ...inputs(false)];
  if (messages.length === 0) return nothing;
  const title = queuePaused ? strings.queuePaused : strings.queued;
  return html`<div class="queue" part="queue" role="group" aria-labelledby="queue-title">
    <div class="queue-head">
      ${icon(clockIcon)}
      <span id="queue-title" role="status">${title} · ${messages.length.toLocaleString(locale)}</span>
      ${
        queuePaused
          ? html`<button class="button" part="queue-action" @click=${() => act((it) => it.resumeQueue())}>
              ${strings.resume}
            </button>`
          : nothing
      }
    </div>
    <ol>
      ${repeat(
        messages,
        ({ messageId }) => messageId,
        (message, index) => renderRow(message, `queued-${index}`, index < steering.length, strings, act),
      )}
    </ol>
  </div>`;
}

function renderRow(
  { messageId, text, attachments = [] }: Message,
  id: string,
  steers: boolean,
  strings: ComposerStrings,
  act: Act,
): TemplateResult {
  const names = attachments.map(({ fileName }) => fileName).join(", ");
  const button = (label: string, outline: string, action: "edit" | "discard"): TemplateResult =>
    html`<button
      class="icon-button"
      part="queue-action"
      title=${label}
      aria-label=${label}
      aria-describedby=${id}
      @click=${() => act((it) => it[action](messageId))}
    >
      ${icon(outline)}
    </button>`;
  return html`<li part="queued-message">
    ${steers ? html`<b>${strings.steering}</b>` : nothing} ${names ? icon(paperclipIcon) : nothing}
    <span id=${id} dir="auto">${text.trim().slice(0, PREVIEW_LENGTH) || names}</span>
    ${button(strings.editQueued, editIcon, "edit")} ${button(strings.withdrawQueued, closeIcon, "discard")}
  </li>`;
}
