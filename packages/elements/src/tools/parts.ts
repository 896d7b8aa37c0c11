/** Every `part` of a tool's card. */
export const toolParts: readonly string[] = [
  "tool",
  "tool-preparing",
  "tool-waiting",
  "tool-running",
  "tool-complete",
  "tool-failed",
  "tool-denied",
  "tool-cancelled",
  "tool-unknown",
  "tool-title",
  "tool-status",
  "tool-details",
  "tool-approve",
  "tool-deny",
  "tool-reason",
  "waiting",
];
