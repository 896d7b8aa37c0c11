export const listParts: string[] = [];
