// Turns the UI messages that an application has stored into turns.
import * as v from "valibot";
import { copyJson, isPlainObject } from "../../protocol/json.js";
import type { PastTurn } from "../in-page/responder.js";
import { fileOf, showPart, type UiMessage } from "./parts.js";

const maybeText = v.optional(v.string());
const partSchema = v.looseObject({ type: v.string(), text: maybeText, url: maybeText, mediaType: maybeText });
const schema = v.array(v.looseObject({ id: v.string(), role: v.string(), parts: v.array(partSchema) }));

export function pastTurnsOf(stored: unknown): PastTurn<UiMessage[]>[] {
  if (!v.is(schema, stored)) throw new Error("messages() must give a list of { id, role, parts }.");
  const groups: UiMessage[][] = [];
  for (const message of copyJson(stored) as UiMessage[]) {
    const group = groups.at(-1);
    if (group && message.role !== "user") group.push(message);
    else groups.push([message]);
  }
  // Instructions at the start are no turn to show, so they go with the first.
  if (groups.length > 1 && groups[0]?.every(({ role }) => role === "system"))
    groups.splice(0, 2, groups.slice(0, 2).flat());
  return groups.map(pastTurnOf);
}

function pastTurnOf(messages: UiMessage[]): PastTurn<UiMessage[]> {
  const question = messages.find(({ role }) => role === "user");
  return {
    input: question && {
      messageId: question.id,
      text: question.parts.flatMap(({ type, text }) => (type === "text" ? [text] : [])).join("\n\n"),
      files: question.parts.filter(({ type }) => type === "file").map(fileOf),
    },
    show(answer) {
      for (const { role, parts, metadata } of messages) {
        if (role !== "assistant") continue;
        for (const part of parts) showPart(part, answer);
        if (isPlainObject(metadata)) answer.data = metadata;
      }
      return messages;
    },
  };
}
