import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** Streams recorded from real providers. They are not ours, so they lie beside the checkout. */
const FOLDER = join(import.meta.dirname, "../../../shared/recordings");

export const hasRecordings = existsSync(FOLDER);
export const NO_RECORDINGS = "../shared/recordings is absent";

/** The `--model` provider that reads each folder's protocol. */
export const providers = { chat: "compatible", responses: "openai", anthropic: "anthropic" };

export function expectations(): Record<string, { text: string; reasoning: string; tools: string[] }> {
  return JSON.parse(readFileSync(join(FOLDER, "expected.json"), "utf8"));
}

export function eventsOf(name: string): unknown[] {
  const lines = readFileSync(join(FOLDER, name), "utf8").split("\n").filter(Boolean);
  return [...lines.map((line) => JSON.parse(line)), ...(name.startsWith("chat/") ? ["[DONE]"] : [])];
}
