export const questionsParts: string[] = [];
