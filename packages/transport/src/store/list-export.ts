// A conversation as a Markdown file.
import type { Message, Snapshot, Source, Turn } from "../protocol/conversation.js";
import { MAX_PAGE_SIZE } from "../protocol/limits.js";
import { AssistantError } from "../protocol/problem.js";
import type { ConversationCalls } from "./backend.js";
import { fileNameOf } from "./list-file-name.js";

export interface MarkdownFile {
  /** Made from the title, and valid on Windows, macOS and Linux. */
  fileName: string;
  markdown: string;
}

/** The words that an export adds to the messages. */
export interface ExportLabels {
  untitled: string;
  user: string;
  assistant: string;
  /** Follows an answer that failed, was stopped or is still being written. */
  unfinished: string;
}

const ENGLISH: ExportLabels = {
  untitled: "Untitled conversation",
  user: "You",
  assistant: "Assistant",
  unfinished: "This answer is unfinished.",
};

export async function exportMarkdown(
  api: Pick<ConversationCalls, "read">,
  conversationId: string,
  given: Partial<ExportLabels> | undefined,
  signal: AbortSignal,
): Promise<MarkdownFile> {
  const labels = { ...ENGLISH, ...given };
  const whole = await readWhole(api, conversationId, signal);
  const title = whole.title || labels.untitled;
  const turns = [...whole.conversationLog, ...whole.queue];
  const blocks = [`# ${escaped(title)}`, ...turns.flatMap((turn) => blocksOf(turn, labels))];
  return { fileName: fileNameOf(title, "md"), markdown: `${blocks.filter(Boolean).join("\n\n")}\n` };
}

async function readWhole(
  api: Pick<ConversationCalls, "read">,
  conversationId: string,
  signal: AbortSignal,
): Promise<Snapshot> {
  const read = (beforeTurnId?: string): Promise<Snapshot> =>
    api.read({ conversationId, beforeTurnId, limit: MAX_PAGE_SIZE }, { signal });
  const newest = await read();
  const pages = [newest.conversationLog];
  for (let before = newest.pagination.nextBeforeTurnId; before;) {
    const older = await read(before);
    if (older.generation !== newest.generation) {
      const detail = "The conversation was deleted while it was being exported.";
      throw new AssistantError({ code: "conversation_deleted", detail });
    }
    pages.unshift(older.conversationLog);
    before = older.pagination.nextBeforeTurnId;
  }
  return { ...newest, conversationLog: pages.flat() };
}

function blocksOf({ messages, status }: Turn, labels: ExportLabels): string[] {
  const heading = (speaker: string): string => `## ${escaped(speaker)}`;
  const asked = messages.filter(({ role }) => role === "user").flatMap(contentOf);
  const answered = messages.filter(({ role }) => role !== "user" && role !== "thinking").flatMap(contentOf);
  if (status !== "complete" && status !== "queued") answered.push(aside(labels.unfinished));
  return [
    ...(asked.length > 0 ? [heading(labels.user), ...asked] : []),
    ...(answered.length > 0 ? [heading(labels.assistant), ...answered] : []),
  ];
}

function contentOf(message: Message): string[] {
  if (message.role === "notice" || message.role === "system") return [aside(message.text)];
  if (message.role === "tool") return [aside(message.call.title ?? message.call.name)];
  const files = (message.attachments ?? []).map(({ fileName }) => escaped(fileName));
  const items = [...files, ...(message.sources ?? []).map(linkTo)].filter(Boolean);
  return [withFencesClosed(message.text.trimEnd()), items.map((item) => `- ${item}`).join("\n")];
}

function aside(text: string): string {
  return `> ${escaped(text)}`;
}

function linkTo({ url = "", title }: Source): string {
  const label = escaped(title || url);
  return /^https?:\/\//i.test(url) ? `[${label}](<${url.replace(/[\s<>\\]/g, encodeURIComponent)}>)` : label;
}

/** One line that Markdown shows as it is. */
function escaped(text: string): string {
  return text
    .trim()
    .replace(/\s+/g, " ")
    .replace(/[\\`*_~[\]<>&#|]/g, "\\$&");
}

/** A message that ends inside a code block would turn all later ones into code. One in a list ends by itself. */
function withFencesClosed(text: string): string {
  let open: string | undefined;
  for (const line of text.split(/\r\n?|\n/)) {
    const [, indent, fence, rest = ""] = /^( {0,3})(`{3,}|~{3,})(.*)/.exec(line) ?? [];
    if (!fence) continue;
    if (open) open = fence.startsWith(open) && !rest.trim() ? undefined : open;
    else if (!indent && (fence.startsWith("~") || !rest.includes("`"))) open = fence;
  }
  return open ? `${text}\n${open}` : text;
}
