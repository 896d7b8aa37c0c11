// The catalogue of models, and a conversation's choice from it.
import * as v from "valibot";
import type { Input } from "../../../transport/src/protocol/operations.js";
import { modelSchema } from "../../../transport/src/protocol/responses.js";
import type { ModelOption, Selection } from "../../../transport/src/protocol/settings.js";
import { requireGeneration } from "./commands.js";
import type { Awaitable, Context } from "./environment.js";
import type { LiveConversation } from "./live.js";
import { notSupplied, refusal } from "./refusal.js";
import type { Settings } from "./settings.js";

export type Catalogue = ModelOption[] | ((request: { context: Context }) => Awaitable<ModelOption[]>);

/** Keeps the public fields only, so that a key beside them never reaches a browser. */
export function checkCatalogue(given: unknown): ModelOption[] {
  const result = v.safeParse(v.array(modelSchema), given);
  if (result.success) return result.output;
  throw new TypeError('models must be a list, such as [{ provider: "openai", model: "gpt-5" }].');
}

export async function catalogueFor({ models }: Settings, context: Context): Promise<ModelOption[]> {
  if (!models) throw notSupplied("models");
  return checkCatalogue(typeof models === "function" ? await models({ context }) : models);
}

/** What answers for this context, or null if `chosen` is not offered to it. It is never replaced. */
export async function modelFor(
  settings: Settings,
  context: Context,
  chosen: Selection | null,
): Promise<{ selection?: Selection; label?: string } | null> {
  if (!settings.models) return {};
  const offered = (await catalogueFor(settings, context)).find((option) => !chosen || covers(option, chosen));
  if (!offered) return null;
  const { provider, model, label = model } = offered;
  return { selection: { provider, model, ...chosen }, label };
}

export async function select(
  live: LiveConversation,
  { selection, generation }: Input<"select">,
  context: Context,
): Promise<void> {
  if (!(await catalogueFor(live.settings, context)).some((option) => covers(option, selection))) {
    throw refusal(
      "model_not_offered",
      "This server does not offer that model or effort. Choose from its list.",
    );
  }
  await live.exclusive(() => {
    requireGeneration(live, generation);
    return live.commit(({ head }) => void (head.selection = selection));
  });
}

function covers({ provider, model, efforts = [] }: ModelOption, { effort, ...wanted }: Selection): boolean {
  return provider === wanted.provider && model === wanted.model && (!effort || efforts.includes(effort));
}
