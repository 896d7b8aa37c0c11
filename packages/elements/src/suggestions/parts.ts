export const suggestionsParts: string[] = [];
