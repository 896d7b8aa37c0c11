import { AssistantError } from "../protocol/problem.js";

export function failure(code: string, detail: string, status?: number): AssistantError {
  return new AssistantError({ code, detail, ...(status && { status }) });
}

export function truncated(): AssistantError {
  return failure("stream_truncated", "The answer was cut off before its end. Try again.");
}

/** `fault` finishes the sentence "The server's stream …". */
export function malformed(fault: string): AssistantError {
  return failure("stream_malformed", `The server's stream ${fault}. Check that it speaks this protocol.`);
}

/** A failure that the server or the task reported, in its own words. */
export function reported(words: string): AssistantError {
  return failure("backend_error", shortened(words) || "The answer failed. Try again.");
}

export function shortened(text: string, length = 500): string {
  return text.length > length ? `${text.slice(0, length)}…` : text;
}
