// How each provider streams a response that thinks, speaks and then calls tools.
import { anthropic, chat, gemini, responses, type Protocol } from "./protocols.js";

export interface Call {
  name: string;
  input?: unknown;
  id?: string;
}

const THOUGHT = "Let me think.";
export const NARRATION = "One moment.";

/** A signature that only the provider's own validator accepts. */
export const sealOf = ({ provider }: Protocol): string => `seal-of-${provider}`;

/** What a request holds of a response's reasoning, if that is sent back. */
export const traceOf = (protocol: Protocol): string => (protocol === chat ? THOUGHT : sealOf(protocol));

const halves = (text: string): string[] => [text.slice(0, 3), text.slice(3)];
const delta = (delta: object): object => ({ choices: [{ delta }] });
const parts = (...parts: object[]): object => ({ candidates: [{ content: { role: "model", parts } }] });

function block(index: number, content_block: object, ...deltas: object[]): object[] {
  return [
    { type: "content_block_start", index, content_block },
    ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
    { type: "content_block_stop", index },
  ];
}

function item(
  output_index: number,
  item: Record<string, string>,
  done: object,
  ...events: object[]
): object[] {
  return [
    { type: "response.output_item.added", output_index, item },
    ...events.map((event) => ({ ...event, output_index, item_id: item.id })),
    { type: "response.output_item.done", output_index, item: { ...item, ...done } },
  ];
}

const writers: Record<string, (calls: Required<Call>[]) => unknown[]> = {
  compatible: (calls) => [
    delta({ reasoning_content: THOUGHT }),
    chat.text(NARRATION),
    ...calls.flatMap(({ id, name, input }, index) => [
      delta({ tool_calls: [{ index, id, function: { name, arguments: "" } }] }),
      ...halves(JSON.stringify(input)).map((text) =>
        delta({ tool_calls: [{ index, function: { arguments: text } }] }),
      ),
    ]),
  ],
  openai: (calls) => [
    responses.start[0],
    ...item(
      0,
      { id: "rs_1", type: "reasoning" },
      { encrypted_content: sealOf(responses) },
      { type: "response.reasoning_summary_text.delta", summary_index: 0, delta: THOUGHT },
    ),
    ...item(
      1,
      { id: "msg_1", type: "message" },
      {},
      { type: "response.output_text.delta", delta: NARRATION },
    ),
    ...calls.flatMap(({ id, name, input }, index) =>
      item(
        index + 2,
        { id: `fc_${index}`, type: "function_call", call_id: id, name, arguments: "" },
        { arguments: JSON.stringify(input), status: "completed" },
        ...halves(JSON.stringify(input)).map((delta) => ({
          type: "response.function_call_arguments.delta",
          delta,
        })),
      ),
    ),
  ],
  anthropic: (calls) => [
    anthropic.start[0],
    ...block(
      0,
      { type: "thinking", thinking: "" },
      { type: "thinking_delta", thinking: THOUGHT },
      { type: "signature_delta", signature: sealOf(anthropic) },
    ),
    ...block(1, { type: "text", text: "" }, { type: "text_delta", text: NARRATION }),
    ...calls.flatMap(({ id, name, input }, index) =>
      block(
        index + 2,
        { type: "tool_use", id, name, input: {} },
        ...halves(JSON.stringify(input)).map((partial_json) => ({ type: "input_json_delta", partial_json })),
      ),
    ),
  ],
  google: (calls) => [
    parts({ text: THOUGHT, thought: true }),
    parts({ text: NARRATION }),
    ...calls.map(({ name, input }, index) =>
      parts({
        functionCall: { name, args: input },
        ...(index === 0 && { thoughtSignature: sealOf(gemini) }),
      }),
    ),
  ],
};

/** All but the end. Unless it is given one, a call has the same id in every response, as some models' do. */
export function beginCalling(protocol: Protocol, ...calls: Call[]): unknown[] {
  return writers[protocol.provider]!(
    calls.map((call, index) => ({ id: `abcdefgh${index}`, input: {}, ...call })),
  );
}

export function calling(protocol: Protocol, ...calls: Call[]): unknown[] {
  return [...beginCalling(protocol, ...calls), ...protocol.end("calls")];
}
