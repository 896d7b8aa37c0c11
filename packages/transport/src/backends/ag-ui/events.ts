// AG-UI 1.0's events and messages. Only the fields that we act on are checked.
import * as v from "valibot";
import type { Usage } from "../../protocol/conversation.js";
import { isPlainObject, type Json, type JsonObject } from "../../protocol/json.js";
import { parseEvent } from "../route.js";

export const PROTOCOL_VERSION = "1.0";

export type Content = string | JsonObject[];

export interface Call {
  id: string;
  type: "function";
  function: { name: string; arguments: string };
  encryptedValue?: string;
}

/** The fields that we do not name go back to the server as they came. */
export interface ThreadMessage {
  id: string;
  role: string;
  content?: Content | JsonObject;
  name?: string;
  subagentRunId?: string;
  toolCalls?: Call[];
  toolCallId?: string;
  error?: string;
  activityType?: string;
  encryptedValue?: string;
}

export interface Interrupt {
  id: string;
  reason: string;
  message?: string;
  toolCallId?: string;
  expiresAt?: string;
}

export interface Outcome {
  type: string;
  interrupts?: Interrupt[];
}

type Family = "TEXT_MESSAGE" | "REASONING_MESSAGE";

export type AgUiEvent = { subagentRunId?: string } & (
  | { type: "RUN_STARTED"; runId: string }
  | { type: "RUN_FINISHED"; runId: string; outcome?: Outcome; usage?: Usage[] }
  | { type: "RUN_ERROR"; message: string; usage?: Usage[] }
  | { type: `${Family}_START`; messageId: string; role?: string; name?: string }
  | { type: `${Family}_CONTENT`; messageId: string; delta: string }
  | { type: `${Family}_END` | "REASONING_START" | "REASONING_END"; messageId: string }
  | { type: "TOOL_CALL_START"; toolCallId: string; toolCallName: string; parentMessageId?: string }
  | { type: "TOOL_CALL_ARGS"; toolCallId: string; delta: string }
  | { type: "TOOL_CALL_END"; toolCallId: string }
  | { type: "TOOL_CALL_RESULT"; messageId: string; toolCallId: string; content: Content }
  | { type: "REASONING_ENCRYPTED_VALUE"; subtype: string; entityId: string; encryptedValue: string }
  | { type: "STATE_SNAPSHOT"; snapshot: Json }
  | { type: "STATE_DELTA"; delta: JsonObject[] }
  | { type: "MESSAGES_SNAPSHOT"; messages: ThreadMessage[] }
  | {
      type: "ACTIVITY_SNAPSHOT";
      messageId: string;
      activityType: string;
      content: JsonObject;
      replace?: boolean;
    }
  | { type: "ACTIVITY_DELTA"; messageId: string; patch: JsonObject[] }
  | { type: "STEP_STARTED" | "STEP_FINISHED"; stepName: string }
  | { type: "SUBAGENT_STARTED" | "SUBAGENT_FINISHED" | "SUBAGENT_ERROR" | "CUSTOM" | "RAW" }
);

/** The short spelling of a start, a content and an end. */
export interface ChunkEvent {
  type: `${Family | "TOOL_CALL"}_CHUNK`;
  subagentRunId?: string;
  messageId?: string;
  role?: string;
  name?: string;
  toolCallId?: string;
  toolCallName?: string;
  parentMessageId?: string;
  delta?: string;
}

/** Servers from before 1.0 write null for a field that is absent. */
function maybe(schema: v.GenericSchema): v.GenericSchema {
  return v.optional(
    v.pipe(
      v.nullable(schema),
      v.transform((value) => value ?? undefined),
    ),
  );
}

const text = v.string();
const maybeText = maybe(text);
const maybeCount = maybe(v.number());
const object = v.custom(isPlainObject);
const pointer = v.pipe(text, v.regex(/^(\/|$)/));
const content = v.union([text, v.array(object)]);
const patch = v.array(v.looseObject({ op: text, path: pointer }));
const usage = maybe(
  v.array(
    v.object({
      inputTokens: maybeCount,
      cachedInputTokens: maybeCount,
      outputTokens: maybeCount,
      reasoningTokens: maybeCount,
    }),
  ),
);
const interrupt = v.object({
  id: text,
  reason: text,
  message: maybeText,
  toolCallId: maybeText,
  expiresAt: maybeText,
});
const outcome = v.pipe(
  v.object({ type: text, interrupts: maybe(v.array(interrupt)) }),
  v.check(
    ({ type, interrupts }) => type !== "interrupt" || (Array.isArray(interrupts) && interrupts.length > 0),
  ),
);
const call = v.looseObject({ id: text, function: v.looseObject({ name: text, arguments: text }) });
const message = v.looseObject({
  id: text,
  role: text,
  content: maybe(v.union([content, object])),
  name: maybeText,
  toolCalls: maybe(v.array(call)),
  toolCallId: maybeText,
  error: maybeText,
  activityType: maybeText,
});
const speaker = { role: maybe(v.picklist(["developer", "system", "assistant", "user"])), name: maybeText };
const thinker = { role: maybe(v.literal("reasoning")) };

function event<const Entries extends v.ObjectEntries>(types: string[], entries: Entries) {
  return v.object({ subagentRunId: maybeText, ...entries, type: v.picklist(types) });
}

const schema = v.variant("type", [
  event(["TEXT_MESSAGE_CONTENT", "REASONING_MESSAGE_CONTENT"], { messageId: text, delta: text }),
  event(["TEXT_MESSAGE_CHUNK"], { messageId: maybeText, delta: maybeText, ...speaker }),
  event(["REASONING_MESSAGE_CHUNK"], { messageId: maybeText, delta: maybeText }),
  event(["TEXT_MESSAGE_START"], { messageId: text, ...speaker }),
  event(["REASONING_MESSAGE_START"], { messageId: text, ...thinker }),
  event(["TEXT_MESSAGE_END", "REASONING_MESSAGE_END", "REASONING_START", "REASONING_END"], {
    messageId: text,
  }),
  event(["RUN_STARTED"], { runId: text }),
  event(["RUN_FINISHED"], {
    runId: text,
    outcome: maybe(outcome),
    usage,
  }),
  event(["RUN_ERROR"], { message: text, usage }),
  event(["TOOL_CALL_START"], { toolCallId: text, toolCallName: text, parentMessageId: maybeText }),
  event(["TOOL_CALL_ARGS"], { toolCallId: text, delta: text }),
  event(["TOOL_CALL_END"], { toolCallId: text }),
  event(["TOOL_CALL_CHUNK"], {
    toolCallId: maybeText,
    toolCallName: maybeText,
    parentMessageId: maybeText,
    delta: maybeText,
  }),
  event(["TOOL_CALL_RESULT"], { messageId: text, toolCallId: text, content }),
  event(["REASONING_ENCRYPTED_VALUE"], { subtype: text, entityId: text, encryptedValue: text }),
  event(["STATE_SNAPSHOT"], { snapshot: v.unknown() }),
  event(["STATE_DELTA"], { delta: patch }),
  event(["MESSAGES_SNAPSHOT"], { messages: v.array(message) }),
  event(["ACTIVITY_SNAPSHOT"], {
    messageId: text,
    activityType: text,
    content: object,
    replace: maybe(v.boolean()),
  }),
  event(["ACTIVITY_DELTA"], { messageId: text, patch }),
  event(["STEP_STARTED", "STEP_FINISHED"], { stepName: text }),
  event(["SUBAGENT_STARTED"], { subagentRunId: text, name: text }),
  event(["SUBAGENT_FINISHED", "SUBAGENT_ERROR"], { subagentRunId: text }),
  event(["CUSTOM", "RAW"], {}),
]);

export function parseAgUiEvent(sent: { type: string }): AgUiEvent | ChunkEvent | undefined {
  return parseEvent(schema, sent) as AgUiEvent | ChunkEvent | undefined;
}
