export type QuestionsStrings = Record<never, string>;
