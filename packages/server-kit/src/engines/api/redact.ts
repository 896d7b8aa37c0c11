import type { Model } from "./options.js";
import { isUnreadable, type ProviderError } from "./provider-error.js";

/** A provider's error without headers, keys or anything that was said in the conversation. */
export interface LoggedError {
  message: string;
  status?: number;
  codes: string[];
  url?: string;
}

const REMOVED = "[removed]";
const LONGEST_MESSAGE = 1000;
/** An error that shares this many characters in a row with the conversation is quoting it. */
const QUOTE_LENGTH = 12;
const KEY_SHAPES = /\bBearer\s+\S+|\b(sk-|gsk_|xai-|hf_|AIza)[\w*.-]{4,}|\b(?=[a-z]*\d)[a-z\d]{32,}/gi;

export async function redact(error: ProviderError, model: Model, texts: string[]): Promise<LoggedError> {
  const keys = await keysOf(model);
  const withoutKeys = (text: string): string =>
    keys.reduce((rest, key) => rest.replaceAll(key, REMOVED), text).replace(KEY_SHAPES, REMOVED);
  const said = isUnreadable(error) ? `An event could not be read (${error.name}).` : error.message;
  return {
    message: withoutQuotes(withoutKeys(said).slice(0, LONGEST_MESSAGE), texts).replace(/\s+/g, " "),
    status: error.status,
    codes: error.codes.filter((code) => /^[\w.-]{1,60}$/.test(code)).map(withoutKeys),
    url: error.url && withoutKeys(error.url.replace(/[?#].*/s, "").replace(/\/\/[^/]*@/, "//")),
  };
}

/** A key can have any shape, so ask the client for its own. The AI SDK's clients all keep it here. */
async function keysOf(model: Model): Promise<string[]> {
  try {
    const { headers } = (model as unknown as { config: { headers: unknown } }).config;
    const sent: unknown = await (typeof headers === "function" ? (headers as () => unknown)() : headers);
    return Object.entries(sent as Record<string, string | undefined>)
      .filter(([name]) => /auth|key|token|secret/i.test(name))
      .map(([, value = ""]) => value.replace(/^Bearer /i, ""))
      .filter((key) => key.length >= 4);
  } catch {
    return [];
  }
}

function withoutQuotes(message: string, texts: string[]): string {
  const starts = new Map<string, number[]>();
  for (let at = 0; at + QUOTE_LENGTH <= message.length; at++) {
    const run = message.slice(at, at + QUOTE_LENGTH);
    starts.set(run, [...(starts.get(run) ?? []), at]);
  }
  const characters = message.split("");
  const strike = (at: number, length: number): void => void characters.fill("\0", at, at + length);
  for (const text of texts) {
    if (text.length < QUOTE_LENGTH) {
      for (const at of placesAsWord(message, text)) strike(at, text.length);
    }
    for (let at = 0; at + QUOTE_LENGTH <= text.length; at++) {
      const run = text.slice(at, at + QUOTE_LENGTH);
      starts.get(run)?.forEach((start) => strike(start, QUOTE_LENGTH));
      starts.delete(run);
    }
  }
  return characters.join("").replace(/\0+/g, REMOVED);
}

function placesAsWord(message: string, word: string): number[] {
  const pattern = new RegExp(`(?<!\\w)${word.replace(/\W/g, "\\$&")}(?!\\w)`, "g");
  return [...message.matchAll(pattern)].map(({ index }) => index);
}
