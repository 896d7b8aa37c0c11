/** Every `part` of `<assistant-composer>`, for the element around it to forward. */
export const composerParts: readonly string[] = [
  "composer",
  "input",
  "send",
  "stop",
  "length",
  "queue",
  "queued-message",
];
