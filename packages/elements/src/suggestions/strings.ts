export type SuggestionsStrings = Record<never, string>;
