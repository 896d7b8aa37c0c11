/** Every word of `<assistant-questions>`. */
export interface QuestionsStrings {
  /** The accessible name of the form. */
  questions: string;
  /** What a select shows before anything is chosen. */
  questionChoose: string;
  /** The option that opens a text box. */
  questionOther: string;
  questionOwnAnswer: string;
  questionRecommended: string;
  /** In a select. `{label}` stands for the choice. */
  questionRecommendedOption: string;
  /** `{text}` stands for what a choice sends, where that is not its label. */
  questionSends: string;
  questionRequired: string;
  /** `{count}` and `{total}` stand for numbers of questions. */
  questionsProgress: string;
  /** Takes the place of the progress once a person writes in the composer. */
  questionsFirst: string;
  questionsDismiss: string;
  questionsSubmit: string;
  /** The rest are for the tool `ask_user`. */
  questionOptional: string;
  questionSeveral: string;
  questionBadNumber: string;
  questionBadDate: string;
  questionsSkip: string;
  /** Shown while a message is queued behind the form. */
  questionsHoldQueue: string;
  yes: string;
  no: string;
}

export const questionsStrings: Readonly<QuestionsStrings> = {
  questions: "Questions from the assistant",
  questionChoose: "Choose…",
  questionOther: "Something else…",
  questionOwnAnswer: "Your answer",
  questionRecommended: "Recommended",
  questionRecommendedOption: "{label} (recommended)",
  questionSends: "Sends: {text}",
  questionRequired: "Answer this question.",
  questionsProgress: "{count} of {total} answered",
  questionsFirst: "Answer every question to send.",
  questionsDismiss: "Answer normally instead",
  questionsSubmit: "Submit answers",
  questionOptional: "Optional",
  questionSeveral: "Choose one or more",
  questionBadNumber: "Enter a number.",
  questionBadDate: "Enter a whole date.",
  questionsSkip: "Skip",
  questionsHoldQueue: "Your message waits until you answer or skip.",
  yes: "Yes",
  no: "No",
};
