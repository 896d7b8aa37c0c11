// The forms in which open models write a call, when their server does not pick it out of the text.
import { isJson, isPlainObject, parseJson } from "../../../../transport/src/protocol/json.js";
import { MAX_DATA_DEPTH } from "../../../../transport/src/protocol/limits.js";
import { unfenced } from "../../runtime/structured-output/answer.js";
import type { OfferedTool } from "../contract.js";
import { propertiesOf } from "./call-arguments.js";

export interface WrittenCall {
  name: string;
  arguments: string;
}

const TAG = "<tool_call>";
const FUNCTION = "<function=";
const MISTRAL = "[TOOL_CALLS]";
const LLAMA = "<|python_tag|>";

export const MARKERS: string[] = [TAG, FUNCTION, MISTRAL, LLAMA];

/** None unless the text is calls and nothing else, so one that is quoted or discussed never runs. */
export function callsIn(text: string, tools: OfferedTool[]): WrittenCall[] {
  const whole = text.trim();
  const marker = MARKERS.find((one) => whole.startsWith(one));
  if (!marker) {
    // Without a marker, only the name tells a call from an answer in JSON.
    const calls = fromJson(unfenced(whole));
    return calls.every(({ name }) => tools.some((tool) => tool.name === name)) ? calls : [];
  }
  const read = (body: string): WrittenCall[] => {
    if (marker === FUNCTION) return fromXml(FUNCTION + body, tools);
    if (body.startsWith(FUNCTION)) return fromXml(body, tools);
    const [, name, given] = /^([\w-]+)\[ARGS\](.*)$/s.exec(body) ?? [];
    return name && given ? callOf(name, parseJson(given)) : fromJson(body);
  };
  // The closing tag is often a stop word, which the server leaves out.
  const bodies = whole.split(marker).slice(1);
  return allOrNone(
    bodies.map((body) =>
      read(
        body
          .trim()
          .replace(/<\/tool_call>$/, "")
          .trim(),
      ),
    ),
  );
}

function fromJson(text: string): WrittenCall[] {
  const items = [parseJson(text)].flat();
  return allOrNone(
    items.map((one) => (isPlainObject(one) ? callOf(one.name, one.arguments ?? one.parameters) : [])),
  );
}

function fromXml(text: string, tools: OfferedTool[]): WrittenCall[] {
  const [, name, body = ""] = /^<function=([\w-]+)>(.*)<\/function>$/s.exec(text) ?? [];
  const [before = "", ...parameters] = body.split("<parameter=");
  if (before.trim()) return parameters.length === 0 ? callOf(name, parseJson(before)) : [];
  const properties = propertiesOf(tools.find((tool) => tool.name === name));
  const entries: [string, unknown][] = [];
  for (const parameter of parameters) {
    const [, key, value = ""] = /^([^>]+)>\n?(.*?)\n?<\/parameter>$/s.exec(parameter.trimEnd()) ?? [];
    if (!key) return [];
    // Nothing is quoted here, so only the schema tells 42 from "42".
    const parsed = [properties[key]?.type].flat().includes("string") ? undefined : parseJson(value);
    entries.push([key, parsed === undefined ? value : parsed]);
  }
  return callOf(name, Object.fromEntries(entries));
}

function callOf(name: unknown, given: unknown): WrittenCall[] {
  const valid = typeof name === "string" && isJson(given, MAX_DATA_DEPTH);
  return valid ? [{ name, arguments: JSON.stringify(given) }] : [];
}

function allOrNone(groups: WrittenCall[][]): WrittenCall[] {
  return groups.every((calls) => calls.length > 0) ? groups.flat() : [];
}
