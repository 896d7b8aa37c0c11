import * as v from "valibot";
import { defineTool, type Tool } from "../../../../server-kit/src/runtime.js";
import { askUser } from "../../../../server-kit/src/tools/ask-user.js";
import type { JsonObject } from "../../../../transport/src/index.js";

export const REFUND = { order: "1042", amount: "€49.00", payTo: "Card ending 4242" };

export const QUESTIONS: JsonObject[] = [
  { id: "city", label: "Which city do you leave from?" },
  { id: "people", label: "How many are travelling?", type: "number" },
  { id: "day", label: "On which day?", type: "date", optional: true },
  { id: "back", label: "Do you need a return?", type: "boolean" },
  {
    id: "seat",
    label: "Where would you like to sit?",
    type: "choice",
    options: ["Window", "Aisle"],
    optional: true,
  },
  { id: "extras", label: "What are you bringing?", type: "choices", options: ["Bicycle", "Dog", "Skis"] },
];

/** The order "slow" is never found, and "lost" throws. */
export function shopTools(refunds: unknown[] = []): Record<string, Tool> {
  return {
    look_up_order: defineTool({
      description: "Finds an order.",
      input: v.object({ order: v.string() }),
      present: ({ input, output }) => ({ arguments: input, result: output }),
      handler({ order }) {
        if (order === "lost") throw new Error("The table is locked.");
        const found = { status: "Shipped", paid: true, items: [{ name: "Teapot", count: 1 }] };
        return order === "slow" ? new Promise(() => {}) : found;
      },
    }),
    refund: defineTool({
      description: "Pays money back.",
      input: v.looseObject({ order: v.string() }),
      approval: "always",
      present: ({ input }) => ({ title: `Refund order ${input.order}`, arguments: input }),
      handler: (input) => refunds.push(input),
    }),
    showProduct: defineTool({ description: "Shows a product.", placement: "page", input: v.looseObject({}) }),
    ask_user: askUser,
  };
}
