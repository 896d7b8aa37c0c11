/** Every word of `<assistant-composer>`. */
export interface ComposerStrings {
  /** The accessible name of the text box. */
  message: string;
  placeholder: string;
  send: string;
  /** These two take the place of Send while an answer can be steered. */
  steer: string;
  queue: string;
  stop: string;
  attachFiles: string;
  /** `{count}` and `{limit}` stand for numbers of characters. */
  length: string;
  /** `{count}` stands for the characters over the limit. */
  tooLong: string;
  queued: string;
  /** Marks a queued message that goes before the others. */
  steering: string;
  queuePaused: string;
  resume: string;
  editQueued: string;
  withdrawQueued: string;
}

export const composerStrings: Readonly<ComposerStrings> = {
  message: "Message",
  placeholder: "Ask anything",
  send: "Send",
  steer: "Steer",
  queue: "Queue",
  stop: "Stop",
  attachFiles: "Attach files",
  length: "{count} / {limit}",
  tooLong: "Too long to send. Characters to remove: {count}",
  queued: "Queued",
  steering: "Steering",
  queuePaused: "Queue paused",
  resume: "Resume",
  editQueued: "Edit",
  withdrawQueued: "Withdraw",
};
