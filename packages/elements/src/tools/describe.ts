// A call in words.
import type { ToolCall } from "../../../transport/src/protocol/conversation.js";
import { isPlainObject } from "../../../transport/src/protocol/json.js";
import { isAsking } from "../questions/asked.js";
import type { ToolStrings } from "./strings.js";

/** Characters that reorder text or hide in it. The joiners, which scripts and emoji need, are not among them. */
const DISGUISES = /[^\P{Cc}\t\n\r]|[\u200b\u202a-\u202e\u2060-\u2069\ufeff\u{e0000}-\u{e007f}]/gu;

const STATUS_WORDS: Record<ToolCall["status"], keyof ToolStrings> = {
  preparing: "toolPreparing",
  waiting: "toolWaiting",
  running: "toolRunning",
  complete: "toolComplete",
  failed: "toolFailed",
  denied: "toolDenied",
  cancelled: "toolCancelled",
  unknown: "toolUnknown",
};

/** A model wrote the text, and what a person approves must be what they read. */
export function undisguised(text: string): string {
  return text.replace(DISGUISES, (found) => `\\u{${found.codePointAt(0)?.toString(16)}}`);
}

/** "look_up_order" and "lookUpOrder" both give "Look up order". */
export function readable(name: string): string {
  const words = name
    .replace(/(?<=[a-z\d])[A-Z](?![A-Z])/g, (capital) => ` ${capital.toLowerCase()}`)
    .replace(/[_-]+/g, " ")
    .trim();
  return undisguised(words.charAt(0).toUpperCase() + words.slice(1) || name);
}

export function titleOf(call: ToolCall, words: ToolStrings): string {
  if (call.title) return undisguised(call.title);
  return isAsking(call) ? words.toolQuestions : readable(call.name);
}

export function statusOf(call: ToolCall, words: ToolStrings): string {
  if (call.waitingFor === "approval") return words.toolNeedsApproval;
  if (call.status === "complete" && isAsking(call))
    return isPlainObject(call.result) && call.result["skipped"] ? words.toolSkipped : words.toolAnswered;
  return words[STATUS_WORDS[call.status]] ?? call.status;
}
