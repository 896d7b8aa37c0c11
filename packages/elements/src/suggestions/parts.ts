/** Every `part` of `<assistant-suggestions>`, for the element around it to forward. */
export const suggestionsParts: string[] = ["suggestions", "suggestion"];
