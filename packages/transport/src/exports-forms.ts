export { retainModels, type ModelChooser, type RetainedModels } from "./store/models.js";
export type { ModelCatalogue } from "./store/models-catalogue.js";
export {
  retainQuestions,
  type QuestionForm,
  type QuestionsOptions,
  type RetainedQuestions,
} from "./store/questions.js";
export type { Choice } from "./store/questions-choices.js";
export {
  parseQuestions,
  questionsPrompt,
  type ParsedQuestions,
  type Question,
} from "./store/questions-parse.js";
export { retainSuggestions, type RetainedSuggestions, type SuggestionsOptions } from "./store/suggestions.js";
