// What the tool `ask_user` asks, and what a page answers.
export const QUESTION_TYPES = ["text", "number", "date", "boolean", "choice", "choices"] as const;

export interface AskedQuestion {
  /** Names its answer. */
  id: string;
  label: string;
  type: (typeof QUESTION_TYPES)[number];
  /** Of "choice", which takes one of them, and of "choices", which takes several. */
  options?: string[];
  optional?: boolean;
}

export type Answer = string | number | boolean | string[];

/** An optional question that was left open has no key. */
export type Answered = { answers: Record<string, Answer> } | { skipped: true };
