import * as v from "valibot";
import { serverFrameSchema, type ClientFrame, type ServerFrame } from "../protocol/frames.js";
import { parseJson } from "../protocol/json.js";
import type { Problem } from "../protocol/problem.js";

/** One way of carrying frames: a socket, or server-sent events. */
export interface Wire {
  send(frame: ClientFrame): void;
  /** Its listener hears nothing after this. */
  close(): void;
}

export interface WireListener {
  frame(frame: ServerFrame): void;
  ended(problem: Problem): void;
}

export const connectionLost: Problem = {
  code: "connection_lost",
  detail: "The connection to the assistant was lost. It comes back by itself.",
};

/** Skips a frame that it does not know. */
export function receive(text: string, listener: WireListener): void {
  const result = v.safeParse(serverFrameSchema, parseJson(text));
  if (result.success) listener.frame(result.output);
}
