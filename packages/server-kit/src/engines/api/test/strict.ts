// What providers refuse in a request's history. Chat Completions has the rules of its strictest servers.
import { sealOf } from "./calls.js";
import { httpError, stream, type Reply } from "./model-server.js";
import { anthropic, gemini, responses, type Protocol } from "./protocols.js";

/** One message, whatever its protocol. */
export interface Step {
  role: "user" | "assistant" | "tool";
  texts: string[];
  calls: { id: string; name: string; input: unknown }[];
  results: { id: string; text: string }[];
}

function need(condition: unknown, rule: string): void {
  if (!condition) throw new Error(rule);
}

function step(role: Step["role"], fields: Partial<Step>): Step {
  return { role, texts: [], calls: [], results: [], ...fields };
}

const textsIn = (content): string[] =>
  typeof content === "string" ? [content] : (content ?? []).flatMap(({ text }) => text ?? []);

function readChat({ messages }, issued: string): Step[] {
  const spoken = messages.filter(({ role }, index) => role !== "system" || index > 0);
  return spoken.map(({ role, content, tool_calls = [], tool_call_id }) => {
    if (role === "tool") return step(role, { results: [{ id: tool_call_id, text: content }] });
    const calls = tool_calls.map(({ id, function: { name, arguments: text } }) => {
      need(/^[a-z\d]{9}$/i.test(id) || issued.includes(`"${id}"`), "a call's id has nine letters and digits");
      return { id, name, input: JSON.parse(text) };
    });
    return step(role, { texts: textsIn(content), calls });
  });
}

function readResponses({ input }, issued: string): Step[] {
  return input.flatMap((item, index) => {
    need(!item.id && item.type !== "item_reference", "a stored item may have expired");
    if (item.type === "function_call_output")
      return step("tool", { results: [{ id: item.call_id, text: item.output }] });
    if (item.type === "function_call")
      return step("assistant", {
        calls: [{ id: item.call_id, name: item.name, input: JSON.parse(item.arguments) }],
      });
    if (item.type !== "reasoning")
      return index === 0 && item.role !== "user" ? [] : step(item.role, { texts: textsIn(item.content) });
    const next = input[index + 1];
    need(
      item.encrypted_content === sealOf(responses) || issued.includes(`"${item.encrypted_content}"`),
      "reasoning is signed",
    );
    need(
      next?.role === "assistant" || next?.type === "function_call",
      "reasoning comes with what followed it",
    );
    return [];
  });
}

function readMessages({ messages }): Step[] {
  return messages.map(({ role, content }) => {
    const blocks = (type: string) => content.filter((block) => block.type === type);
    for (const block of blocks("thinking"))
      need(
        block.signature === sealOf(anthropic) && block === content[0],
        "thinking is signed, and comes first",
      );
    const results = blocks("tool_result").map(({ tool_use_id: id, content: text }) => ({ id, text }));
    const calls = blocks("tool_use");
    return step(results.length > 0 ? "tool" : role, { texts: textsIn(content), calls, results });
  });
}

function readGemini({ contents }): Step[] {
  return contents.map(({ role, parts }, at) => {
    for (const { thought, thoughtSignature: seal } of parts)
      need(seal ? seal === sealOf(gemini) : !thought, "a thought is signed, and a signature is Google's");
    const calls = parts
      .flatMap(({ functionCall }) => functionCall ?? [])
      .map(({ name, args }, index) => ({ id: `${at}-${index}-${name}`, name, input: args }));
    const results = parts
      .flatMap(({ functionResponse }) => functionResponse ?? [])
      .map(({ name, response: { error, content = error } }, index) => ({
        id: `${at - 1}-${index}-${name}`,
        text: typeof content === "string" ? content : JSON.stringify(content),
      }));
    const texts = textsIn(parts);
    return step(results.length > 0 ? "tool" : role === "model" ? "assistant" : role, {
      texts,
      calls,
      results,
    });
  });
}

const readers = { compatible: readChat, openai: readResponses, anthropic: readMessages, google: readGemini };

/** The history in a request. Throws the first rule that it breaks. Ids and signatures in `issued` are the provider's own. */
export function stepsOf({ provider }: Protocol, body: Record<string, unknown> = {}, issued = ""): Step[] {
  const steps: Step[] = [];
  for (const next of readers[provider](body, issued) as Step[]) {
    const last = steps.at(-1);
    // These protocols write one message as several items.
    const joins =
      (next.role === "tool" && provider !== "google") || (provider === "openai" && next.calls.length > 0);
    if (last?.role !== next.role || !joins) steps.push(next);
    else
      Object.assign(last, {
        calls: [...last.calls, ...next.calls],
        results: [...last.results, ...next.results],
      });
  }
  const order = steps.map(({ role }) => role[0]).join("");
  need(/^u(at)*(au(at)*)*$/.test(order), `roles take turns, and the model's comes next: ${order}`);
  const idsOf = (list: { id: string }[] = []): string => list.map(({ id }) => id).join();
  for (const [index, { texts, calls, results }] of steps.entries()) {
    need(texts.length + calls.length + results.length > 0, "no message is empty");
    need(
      [...texts, ...results.map(({ text }) => text)].every((text) => text.trim()),
      "no text is blank",
    );
    need(
      idsOf(calls) === idsOf(steps[index + 1]?.results),
      "each call has its result next, and each result its call",
    );
  }
  const calls = steps.flatMap((one) => one.calls);
  need(new Set(calls.map(({ id }) => id)).size === calls.length, "ids are unique");
  for (const { id, name, input } of calls) {
    need(/^[\w-]+$/.test(id) && /^[\w-]{1,64}$/.test(name), "ids and names are plain");
    need(input?.constructor === Object, "arguments are an object");
  }
  need(calls.length === 0 || (body.tools as unknown[])?.length, "a request with calls declares tools");
  JSON.stringify(
    body,
    (_, value) => (
      need(typeof value !== "string" || !/\p{Surrogate}/u.test(value), "text is Unicode"),
      value
    ),
  );
  return steps;
}

/** Streams the events only in answer to a valid request. */
export function strictly(protocol: Protocol, events: unknown[], ending?: "hang"): Reply {
  return (response, body) => {
    try {
      stepsOf(protocol, body);
    } catch (error) {
      return httpError(400, { type: "invalid_request_error", message: String(error) })(response);
    }
    return stream(events, ending)(response);
  };
}

/** A request's history, one line for each text, call and result. */
export function linesOf(
  protocol: Protocol,
  request: { body: Record<string, unknown> } | undefined,
  issued = "",
): string[] {
  return stepsOf(protocol, request?.body, issued).flatMap(({ role, texts, calls, results }) => [
    ...texts.map((text) => `${role}: ${text}`),
    ...calls.map(({ name, input }) => `call: ${name} ${JSON.stringify(input)}`),
    ...results.map(({ text }) => `result: ${text}`),
  ]);
}
