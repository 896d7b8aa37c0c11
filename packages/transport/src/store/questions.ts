// The form in the newest answer, and what has been filled in.
import { atom, batch, computed, type ReadableAtom } from "nanostores";
import type { Snapshot, TextMessage } from "../protocol/conversation.js";
import { extensionOf } from "./extension.js";
import { whileHeld, type Holders } from "./holders.js";
import { parseQuestions, type ParsedQuestions } from "./questions-parse.js";
import type { RetainedConversation } from "./retained.js";
import type { State } from "./state.js";

export interface QuestionForm extends ParsedQuestions {
  /** The message that asks. */
  messageId: string;
  /** By a question's `number`. */
  answers: Readonly<Record<number, string>>;
  /** The `value` that was chosen from `choices`. */
  choice: string | null;
  /** The numbers of the questions that have no answer yet. Until there are none, nothing can be sent. */
  missing: number[];
}

export interface QuestionsOptions {
  /** Added to the choices of each numbered question that has some, unless its value is among them. */
  extraChoice?: { label: string; value: string };
}

/** While it is held, the conversation's `sendDraft()` puts the answers before the draft. */
export interface RetainedQuestions {
  /** Null when nothing is asked, once it is dismissed, and while the reply is on its way. */
  readonly $form: ReadableAtom<QuestionForm | null>;
  answer(number: number, text: string): void;
  /** Null takes the choice back. */
  choose(value: string | null): void;
  /** Puts the form away, and keeps the draft. */
  dismiss(): void;
  release(): void;
}

type Entries = Pick<QuestionForm, "answers" | "choice"> & { dismissed?: boolean };

interface SharedForm extends Holders {
  $form: ReadableAtom<QuestionForm | null>;
  enter(change: Partial<Entries>): void;
}

/** Takes hold of a conversation's form. All who hold it share the answers. */
export function retainQuestions(
  conversation: RetainedConversation,
  { extraChoice }: QuestionsOptions = {},
): RetainedQuestions {
  const { $form, enter, hold } = extensionOf(conversation, "questions", shareForm);
  return {
    $form: computed($form, (form) => (form && extraChoice ? withChoice(form, extraChoice) : form)),
    answer: (number, text) => enter({ answers: { ...$form.get()?.answers, [number]: text } }),
    choose: (choice) => enter({ choice }),
    dismiss: () => enter({ dismissed: true }),
    release: hold(),
  };
}

function shareForm(state: State): SharedForm {
  const { $snapshot, $outgoing, $draft, $preface } = state;
  const $form = atom<QuestionForm | null>(null);
  /** By message, so that a look at another branch loses nothing. */
  const entered = new Map<string, Entries>();
  let { era } = state;
  let asked: (ParsedQuestions & { message: TextMessage; failedBefore: string[] }) | undefined;

  function follow(): void {
    const message = awaitingReply($snapshot.get());
    if (message === asked?.message && era === state.era) return;
    if (era !== state.era) entered.clear();
    era = state.era;
    const failedBefore =
      asked && asked.message.messageId === message?.messageId
        ? asked.failedBefore
        : $outgoing.get().flatMap((one) => (one.status.state === "failed" ? one.message.messageId : []));
    asked = message && { message, failedBefore, ...parseQuestions(message.text) };
    publish();
  }

  function currentForm(): QuestionForm | null {
    if (!asked || asked.questions.length + asked.choices.length === 0) return null;
    const { message, questions, choices, failedBefore } = asked;
    const { answers = {}, choice = null, dismissed } = entered.get(message.messageId) ?? {};
    const replied = $outgoing
      .get()
      .some((one) => one.status.state !== "failed" || !failedBefore.includes(one.message.messageId));
    if (dismissed || replied) return null;
    const missing = questions.map(({ number }) => number).filter((number) => !answers[number]?.trim());
    return { messageId: message.messageId, questions, choices, answers, choice, missing };
  }

  function publish(): void {
    const form = currentForm();
    batch(() => {
      $form.set(form);
      $preface.set(form && { text: replyOf(form), complete: form.missing.length === 0 });
    });
  }

  function enter(change: Partial<Entries>): void {
    if (!asked) return;
    const { messageId } = asked.message;
    entered.set(messageId, { answers: {}, choice: null, ...entered.get(messageId), ...change });
    publish();
  }

  function start(): (() => void)[] {
    follow();
    return [
      $snapshot.listen(follow),
      $outgoing.listen((now, before = []) => {
        follow();
        const gone = before.filter(
          (one) => !now.some(({ message }) => message.messageId === one.message.messageId),
        );
        // Edit has put the reply in the draft, and the form would send it a second time.
        if (gone.some(({ message }) => message.text && $draft.get().includes(message.text)))
          enter({ dismissed: true });
        else publish();
      }),
      () => {
        asked = undefined;
        publish();
      },
    ];
  }

  return { $form, enter, ...whileHeld(start) };
}

/** The newest completed answer, unless a person has written since. */
function awaitingReply(snapshot: Snapshot | null): TextMessage | undefined {
  if (!snapshot || snapshot.queue.some(({ origin }) => origin === "user")) return undefined;
  const counts = ({ role, status }: { role: string; status?: string }): boolean =>
    role === "user" || (role === "assistant" && !status);
  const newest = snapshot.conversationLog
    .findLast(({ messages }) => messages.some(counts))
    ?.messages.findLast(counts);
  return newest?.role === "assistant" ? newest : undefined;
}

function replyOf({ questions, answers, choice }: QuestionForm): string {
  if (questions.length === 0) return choice ?? "";
  const oneLine = (text = ""): string => text.trim().replace(/[\r\n]+/g, " ");
  return questions.map(({ number }) => `[${number}] ${oneLine(answers[number])}`).join("\n");
}

function withChoice(form: QuestionForm, { label, value }: { label: string; value: string }): QuestionForm {
  const questions = form.questions.map((question) =>
    question.choices.length === 0 || question.choices.some((choice) => choice.value === value)
      ? question
      : { ...question, choices: [...question.choices, { label, value, recommended: false }] },
  );
  return { ...form, questions };
}
