/** Every `part` of `<assistant-questions>`, for the element around it to forward. */
export const questionsParts: string[] = [
  "questions",
  "question",
  "question-input",
  "question-select",
  "question-choice",
  "question-choice-selected",
  "question-badge",
  "questions-dismiss",
  "questions-submit",
];
