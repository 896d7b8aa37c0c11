import { html, nothing, type TemplateResult } from "lit";
import type { Feedback, Message, TextMessage, Turn } from "../../../transport/src/protocol/conversation.js";
import { alertIcon, checkIcon, copyIcon, editIcon, retryIcon } from "../shared/icons.js";
import { iconButton } from "./button.js";
import { answersOf, inputOf, revisionOf } from "./entries.js";
import { formatTime } from "./time.js";
import type { View } from "./view.js";

/** Turned over by CSS for the other rating. */
const thumbIcon = "M8 11l4-7c2 0 2.5 2 2 3.5L13.5 10H18a2 2 0 0 1 2 2.4l-1.2 6A2 2 0 0 1 17 20H8zM8 11H4v9h4";

/** Whether the turn must stay as it is for now. */
export function isLocked(turn: Turn, view: View): boolean {
  return view.busy || !!revisionOf(turn, view.deliveries);
}

/** The button goes with the turn that it replaces, and the next thing to do is to write. */
export function regenerate({ turnId }: Turn, { conversation, focusComposer }: View): void {
  void conversation.regenerate(turnId);
  focusComposer();
}

/** The line under a person's message. */
export function inputActions(input: TextMessage, turn: Turn, view: View): TemplateResult {
  const branches = view.capabilities.branches && input === inputOf(turn);
  const edit = iconButton({
    part: "message-edit",
    label: view.strings.editMessage,
    outline: editIcon,
    inactive: isLocked(turn, view),
    act: () => view.edit(turn, input.text),
  });
  return html`${line([input], turn, branches ? edit : nothing, view)}${
    branches && turn.siblingIds.length > 1 ? view.versions(turn) : nothing
  }`;
}

/** The line under a turn's whole answer. Its last message holds the rating. */
export function answerActions(turn: Turn, view: View): TemplateResult | typeof nothing {
  const { capabilities, strings } = view;
  const answers = answersOf(turn);
  const last = answers.at(-1);
  if (!last) return nothing;
  const thumb = (feedback: Feedback, part: string, label: string): TemplateResult => {
    const pressed = last.feedback === feedback;
    const act = (): void => view.rate(turn.turnId, last.messageId, pressed ? null : feedback);
    return iconButton({ part, label, outline: thumbIcon, pressed, act });
  };
  const thumbs = [
    thumb("up", "feedback-up", strings.goodAnswer),
    thumb("down", "feedback-down", strings.badAnswer),
  ];
  const again = iconButton({
    part: "message-regenerate",
    label: strings.regenerate,
    outline: retryIcon,
    inactive: isLocked(turn, view),
    act: () => regenerate(turn, view),
  });
  const buttons = [
    capabilities.feedback ? thumbs : nothing,
    capabilities.branches && inputOf(turn) ? again : nothing,
  ];
  return line(answers, turn, buttons, view);
}

function line(messages: Message[], turn: Turn, buttons: unknown, view: View): TemplateResult {
  const last = messages.at(-1) as Message;
  const { strings, copied } = view;
  const ok = copied?.id === last.messageId ? copied.ok : undefined;
  const copy = iconButton({
    part: "message-copy",
    label: ok === undefined ? strings.copy : ok ? strings.copied : strings.copyFailed,
    outline: ok === undefined ? copyIcon : ok ? checkIcon : alertIcon,
    act: () => view.copy(last.messageId, messages.map(({ text }) => text).join("\n\n")),
  });
  return html`<div class="actions" part="message-actions">
    ${last.text ? copy : nothing}${buttons}${view.presenter?.actions(last, turn)}
    ${last.author ? html`<bdi part="message-author">${last.author}</bdi>` : nothing}
    <time part="message-time" dir="auto" datetime=${last.at}>${formatTime(last.at, view.locale)}</time>
  </div>`;
}
