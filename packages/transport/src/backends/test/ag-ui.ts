// An agent that is built with AG-UI's own schemas and encoder.
import { RunAgentInputSchema } from "@ag-ui/core/schemas";
import { EventEncoder } from "@ag-ui/encoder";
import type { ServerResponse } from "node:http";

export const STARTED = { type: "RUN_STARTED" };
export const FINISHED = { type: "RUN_FINISHED" };

export const run = (...events: object[]) => [STARTED, ...events, FINISHED];

export const text = (messageId: string, deltas: string[], more = {}) => [
  { type: "TEXT_MESSAGE_START", messageId, role: "assistant", ...more },
  ...deltas.map((delta) => ({ type: "TEXT_MESSAGE_CONTENT", messageId, delta, ...more })),
  { type: "TEXT_MESSAGE_END", messageId, ...more },
];

export const reasoning = (messageId: string, delta: string) => [
  { type: "REASONING_START", messageId },
  { type: "REASONING_MESSAGE_START", messageId, role: "reasoning" },
  { type: "REASONING_MESSAGE_CONTENT", messageId, delta },
  { type: "REASONING_MESSAGE_END", messageId },
  { type: "REASONING_END", messageId },
];

export const call = (toolCallId: string, toolCallName: string, deltas: string[], more = {}) => [
  { type: "TOOL_CALL_START", toolCallId, toolCallName, ...more },
  ...deltas.map((delta) => ({ type: "TOOL_CALL_ARGS", toolCallId, delta })),
  { type: "TOOL_CALL_END", toolCallId },
];

export const result = (toolCallId: string, content: unknown) => ({
  type: "TOOL_CALL_RESULT",
  messageId: `result-${toolCallId}`,
  toolCallId,
  content,
});

export type Script = object[] | ((input) => object[]);

/** It refuses an input that the protocol's schema does, and answers request `n` with `scripts[n]`. */
export function agent(scripts: Script[]) {
  return (body, response: ServerResponse, count: number): void => {
    const { threadId, runId } = RunAgentInputSchema.parse(body);
    const encoder = new EventEncoder();
    const script = scripts[count] ?? run();
    response.writeHead(200, { "content-type": encoder.getContentType() });
    for (const event of Array.isArray(script) ? script : script(body)) {
      const ids = /^RUN_(STARTED|FINISHED)$/.test(event["type"]) && { threadId, runId };
      response.write(encoder.encode({ ...ids, ...event } as never));
    }
    response.end();
  };
}
