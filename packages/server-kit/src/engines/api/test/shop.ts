import * as v from "valibot";
import type { ToolCall, Turn } from "../../../../../transport/src/protocol/conversation.js";
import { callsOf } from "../../../runtime/calls/states.js";
import { defineTool, type Tool, type ToolContext } from "../../../tools/define-tool.js";

/** Real tools, and the list of what has run. `slow` ends only when it is stopped. */
export function shop(): { tools: Record<"order" | "refund" | "slow", Tool>; ran: string[] } {
  const ran: string[] = [];
  const tool = (
    name: string,
    result: (id: number, call: ToolContext) => unknown,
    approval?: "always",
  ): Tool =>
    defineTool({
      description: `The ${name} tool.`,
      input: v.object({ id: v.number(), note: v.optional(v.string()) }),
      approval,
      handler({ id }, call) {
        ran.push(`${name} ${id}`);
        return result(id, call);
      },
    });
  const untilStopped = (_: number, { signal }: ToolContext): Promise<never> =>
    new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
  const tools = {
    order: tool("order", (id) => ({ shipped: id })),
    refund: tool("refund", () => "Refunded.", "always"),
    slow: tool("slow", untilStopped),
  };
  return { tools, ran };
}

export function statesOf(turn: Turn | undefined): ToolCall["status"][] {
  return callsOf(turn).map(({ status }) => status);
}
