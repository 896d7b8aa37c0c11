/** Every word of the conversation's frame, its status area and its composer. */
export interface Strings {
  welcome: string;
  /** The accessible name of the text box. */
  message: string;
  placeholder: string;
  send: string;
  stop: string;
  /** `{count}` and `{limit}` stand for numbers of characters. */
  length: string;
  /** `{count}` stands for the characters over the limit. */
  tooLong: string;
  queued: string;
  queuePaused: string;
  resume: string;
  editQueued: string;
  withdrawQueued: string;
  /** The accessible name of the spinner. */
  loading: string;
  offline: string;
  refused: string;
  unsaved: string;
  tryAgain: string;
  retrySave: string;
  dismiss: string;
}

export const defaultStrings: Readonly<Strings> = {
  welcome: "How can I help?",
  message: "Message",
  placeholder: "Ask anything",
  send: "Send",
  stop: "Stop",
  length: "{count} / {limit}",
  tooLong: "Too long to send. Characters to remove: {count}",
  queued: "Queued",
  queuePaused: "Queue paused",
  resume: "Resume",
  editQueued: "Edit",
  withdrawQueued: "Withdraw",
  loading: "Loading the conversation",
  offline: "Reconnecting…",
  refused: "The assistant could not connect",
  unsaved: "The conversation could not be saved",
  tryAgain: "Try again",
  retrySave: "Save again",
  dismiss: "Dismiss",
};

/** Puts each value in the place of its `{name}`. */
export function fill(template: string, values: Record<string, string>): string {
  return template.replace(/\{(\w+)\}/g, (whole, name: string) => values[name] ?? whole);
}
