export const attachmentsParts: string[] = [];
