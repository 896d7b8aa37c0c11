import type { Problem } from "../../../../transport/src/protocol/problem.js";
import type { PastTurn } from "../contract.js";
import type { Memo } from "./memo.js";
import { exchangesOf, type Exchange } from "./prompt.js";

const code = "context_too_long";
const sizeOf = ({ input, answer }: Exchange): number => input.length + answer.length;

/** What to tell someone whose conversation outgrew the model, and the memo that lets their next try fit. */
export function overflow(history: PastTurn[], answered: boolean): { problem: Problem; memo: Memo } {
  const earlier = exchangesOf(history);
  const inputSize = earlier.pop()?.input.length ?? 0;
  const earlierSize = earlier.reduce((sum, exchange) => sum + sizeOf(exchange), 0);
  if (inputSize >= earlierSize) {
    const detail = "This message is too long for the model. Send a shorter one.";
    return { problem: { code, detail }, memo: { leftOut: true } };
  }
  let kept = earlierSize;
  let startAt = 0;
  for (const exchange of earlier) {
    if (kept <= earlierSize / 2) break;
    kept -= sizeOf(exchange);
    startAt = exchange.depth + 1;
  }
  const wayOn = answered ? "Ask it to continue" : "Send your message again";
  const detail = `This conversation has outgrown the model's memory. ${wayOn}, and it will go on without the older half.`;
  return { problem: { code, detail }, memo: { startAt, leftOut: !answered } };
}
