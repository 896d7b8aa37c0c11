import type {
  LanguageModelV3FilePart,
  LanguageModelV3TextPart,
  LanguageModelV3Message,
  LanguageModelV3Prompt,
} from "@ai-sdk/provider";
import type { Attachment, Message } from "../../../../transport/src/protocol/conversation.js";
import type { EngineRequest, PastTurn } from "../contract.js";
import { readMemo } from "./memo.js";

export type UserPart = LanguageModelV3TextPart | LanguageModelV3FilePart;

/** A turn as the model sees it. */
export interface Exchange {
  depth: number;
  input: string;
  files: Attachment[];
  answer: string;
  turn: PastTurn;
}

export function exchangesOf(history: PastTurn[]): Exchange[] {
  const start = history.reduce((depth, turn) => readMemo(turn.memo).startAt ?? depth, 0);
  return history.flatMap((turn, depth) => {
    if (depth < start || readMemo(turn.memo).leftOut) return [];
    const input = textOf(turn, ["user", "system"]) + dataOf(turn);
    const files = turn.messages[0]?.attachments ?? [];
    return [{ depth, input, files, answer: textOf(turn, ["commentary", "assistant"]), turn }];
  });
}

/**
 * Builds a request that every provider takes, however earlier turns ended: roles alternate, no message
 * is empty, and the only reasoning is what `signer` signed.
 */
export function toPrompt(
  { history, configuration: { systemPrompt } }: EngineRequest,
  signer: string | null,
  partsOf: (file: Attachment) => UserPart[],
): LanguageModelV3Prompt {
  const prompt: LanguageModelV3Prompt = [];
  if (systemPrompt?.trim()) prompt.push({ role: "system", content: wellFormed(systemPrompt) });
  let unanswered: Exchange[] = [];
  const ask = (): void => {
    const text = unanswered.flatMap(({ input }) => input || []).join("\n\n");
    const content = unanswered.flatMap(({ files }) => files.flatMap(partsOf));
    if (text) content.push({ type: "text", text });
    if (content.length > 0) prompt.push({ role: "user", content: joinTexts(content) });
    unanswered = [];
  };
  for (const exchange of exchangesOf(history)) {
    // Someone who tries again after a failure has asked once.
    if (isSameRequest(exchange, unanswered.at(-1))) unanswered.pop();
    unanswered.push(exchange);
    if (!exchange.answer) continue;
    ask();
    prompt.push(answerOf(exchange, signer));
  }
  ask();
  return prompt;
}

function isSameRequest(exchange: Exchange, before: Exchange | undefined): boolean {
  return exchange.input === before?.input && JSON.stringify(exchange.files) === JSON.stringify(before.files);
}

/** Some servers for text-only models take a message only as one string, which is how one part is sent. */
function joinTexts(parts: UserPart[]): UserPart[] {
  const joined: UserPart[] = [];
  for (const part of parts) {
    const last = joined.at(-1);
    if (part.type === "text" && last?.type === "text") last.text += `\n\n${part.text}`;
    else joined.push(part);
  }
  return joined;
}

export function textsOf(prompt: LanguageModelV3Prompt): string[] {
  return prompt.flatMap(({ content }) =>
    typeof content === "string" ? [content] : content.flatMap((part) => ("text" in part ? [part.text] : [])),
  );
}

export function holdsReasoning(prompt: LanguageModelV3Prompt): boolean {
  return prompt.some(({ role, content }) => role === "assistant" && content[0]?.type === "reasoning");
}

function answerOf({ answer, turn }: Exchange, signer: string | null): LanguageModelV3Message {
  const { signed } = readMemo(turn.memo);
  const reasoning = (signed?.model === signer ? signed.reasoning : []).map(({ text, signatures }) => ({
    type: "reasoning" as const,
    text,
    providerOptions: signatures,
  }));
  return { role: "assistant", content: [...reasoning, { type: "text", text: answer }] };
}

function textOf({ messages }: PastTurn, roles: Message["role"][]): string {
  const chosen = messages.filter(({ role, text }) => roles.includes(role) && /\S/.test(text));
  return wellFormed(chosen.map(({ text }) => text).join("\n\n"));
}

/** It goes with the message, and never into the system prompt: a browser may have chosen it. */
function dataOf({ messages: [input] }: PastTurn): string {
  if (!input?.data) return "";
  return `\n\n<application_data>${JSON.stringify(input.data).replaceAll("<", "\\u003c")}</application_data>`;
}

/** Providers refuse JSON that holds half of a surrogate pair. */
function wellFormed(text: string): string {
  return text.replace(/\p{Surrogate}/gu, "\uFFFD");
}
