// All that a protocol has to supply. The conversation around its answers is the same for each.
import type { Capabilities, TextMessage } from "../../protocol/conversation.js";
import type { Answer } from "./answer.js";

/** A file of the person's, ready to go into a request. */
export interface InlineFile {
  fileName: string;
  mediaType: string;
  /** A base64 `data:` address. */
  url: string;
}

/** `Kept` is what the protocol remembers of a turn, in its own form, to send with later ones. */
export interface Job<Kept> {
  conversationId: string;
  /** The name under which a server may keep the conversation. */
  threadId: string;
  input: TextMessage;
  files: InlineFile[];
  /** Of the turns before this one on its branch, oldest first. */
  earlier: Kept[];
  /** Of the turn whose message is being answered again. */
  regenerates: Kept | undefined;
  answer: Answer;
  signal: AbortSignal;
}

/** How a turn ends that has not failed. */
export type Ending = "complete" | "cancelled";

/** A turn from before the page was loaded. */
export interface PastTurn<Kept> {
  /** Absent for a greeting. */
  input?: Pick<TextMessage, "messageId" | "text"> & { files: InlineFile[] };
  show(answer: Answer): Kept;
}

export interface Responder<Kept> {
  capabilities: Capabilities;
  /** `kept` comes at once, because Stop ends the turn without waiting. `ended` rejects to fail it. */
  respond(job: Job<Kept>): { kept: Kept; ended: Promise<Ending> };
  restore?(conversationId: string): Promise<PastTurn<Kept>[]>;
}
