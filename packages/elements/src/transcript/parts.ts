import { markdownParts } from "../markdown/parts.js";

/** Every `part` of `<assistant-transcript>`, for the elements around it to forward. */
export const transcriptParts: readonly string[] = [
  "transcript",
  "turn",
  "message",
  "message-user",
  "message-assistant",
  "message-commentary",
  "message-thinking",
  "message-system",
  "message-notice",
  "message-actions",
  "message-copy",
  "message-time",
  "read-more",
  "reasoning",
  "reasoning-toggle",
  "working",
  "delivery",
  "ending",
  "older",
  "jump",
  ...markdownParts,
];
