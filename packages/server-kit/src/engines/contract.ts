import type {
  Attachment,
  Message,
  Phase,
  Source,
  Turn,
  Usage,
} from "../../../transport/src/protocol/conversation.js";
import type { Json } from "../../../transport/src/protocol/json.js";
import type { Problem } from "../../../transport/src/protocol/problem.js";
import type { Selection } from "../../../transport/src/protocol/settings.js";
import type { Clock, Context, Log } from "../runtime/environment.js";

/** Turns input into events. It never sees storage or a socket. */
export interface Engine {
  /** A run that throws, or ends without `finish`, fails its turn. */
  run(request: EngineRequest): AsyncIterable<EngineEvent>;
}

export interface Configuration {
  systemPrompt?: string;
  /** The application's own settings. */
  [field: string]: unknown;
}

export interface EngineRequest {
  /** The whole branch, oldest first. The last turn is the one to answer, and holds only its input. */
  history: PastTurn[];
  /** For an edit or a regeneration, what this same engine kept with the turn that it replaces. */
  replacedMemo?: Json;
  configuration: Configuration;
  /** The entry of the runtime's `models` that is to answer, where it has any. */
  selection?: Selection;
  context: Context;
  /** The bytes of a file that a message of `history` holds, or null if they can no longer be had. */
  readAttachment?: (attachment: Attachment) => Promise<Uint8Array | null>;
  /** Aborted by Stop, a deadline or a shutdown. The runtime reads no event after that. */
  signal: AbortSignal;
  clock: Clock;
  log: Log;
}

export interface PastTurn {
  status: Turn["status"];
  messages: Message[];
  /** What this same engine asked to have kept with the turn. */
  memo?: Json;
}

export type EngineEvent =
  // Continues the newest message if it has this role, and else starts one.
  | { type: "text"; role: "assistant" | "thinking" | "commentary"; text: string }
  // Goes to the turn's answer, once for each address.
  | { type: "source"; source: Source }
  | { type: "phase"; phase: Exclude<Phase, ""> }
  // The last event. A `problem` fails the turn, keeps its text, and is shown to the person.
  // A `memo`, such as reasoning signatures, is private: no event to a client carries it.
  | { type: "finish"; usage?: Usage; problem?: Problem; memo?: Json };
