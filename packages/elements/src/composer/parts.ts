import { attachmentsParts } from "../attachments/parts.js";

/** Every `part` of `<assistant-composer>`, for the element around it to forward. */
export const composerParts: readonly string[] = [
  "composer",
  "field",
  "input",
  "tools",
  "attach",
  "send",
  "steer",
  "stop",
  "length",
  "queue",
  "queued-message",
  "queue-action",
  ...attachmentsParts,
];
