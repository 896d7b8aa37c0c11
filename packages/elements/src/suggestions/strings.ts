/** Every word of `<assistant-suggestions>`. */
export interface SuggestionsStrings {
  /** The accessible name of the row. */
  suggestions: string;
}

export const suggestionsStrings: Readonly<SuggestionsStrings> = { suggestions: "Suggestions" };
