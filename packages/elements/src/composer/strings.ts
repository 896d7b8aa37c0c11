/** Every word of `<assistant-composer>`. */
export interface ComposerStrings {
  /** The accessible name of the text box. */
  message: string;
  placeholder: string;
  send: string;
  stop: string;
  attachFiles: string;
  /** `{count}` and `{limit}` stand for numbers of characters. */
  length: string;
  /** `{count}` stands for the characters over the limit. */
  tooLong: string;
  queued: string;
  queuePaused: string;
  resume: string;
  editQueued: string;
  withdrawQueued: string;
}

export const composerStrings: Readonly<ComposerStrings> = {
  message: "Message",
  placeholder: "Ask anything",
  send: "Send",
  stop: "Stop",
  attachFiles: "Attach files",
  length: "{count} / {limit}",
  tooLong: "Too long to send. Characters to remove: {count}",
  queued: "Queued",
  queuePaused: "Queue paused",
  resume: "Resume",
  editQueued: "Edit",
  withdrawQueued: "Withdraw",
};
