export const modelsParts: string[] = [];
