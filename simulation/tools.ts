// The application's tools. Each checks, as it starts, that it may.
import * as v from "valibot";
import { defineTool } from "../packages/server-kit/src/runtime.js";
import type { MortalClock } from "./time.js";
import { resultOf, type World } from "./world.js";

export const TOOL_ERROR = "The tool broke.";

/** Whether each needs approval. "either" leaves it to the call. */
export const TOOLS = {
  look: false,
  pay: true,
  refund: "either",
  scroll: false,
  paste: true,
  ask: false,
} as const;

const common = {
  description: "Acts.",
  input: v.object({ ticket: v.string() }),
  present: ({ input, output }) => ({ arguments: input, result: output }),
};

/** Where a tool runs: a process or a tab, which `end` takes down. */
interface Host {
  clock: MortalClock;
  end(): void;
}

export function serverTools(world: World, host: Host) {
  const handler = (input, { context, signal }) => {
    world.require(input.ticket.startsWith(context.actor), () => `${input.ticket} ran as ${context.actor}`);
    return run(world, host, input.ticket, signal, "server tools run");
  };
  async function approval({ ticket }) {
    await new Promise<void>((resolve) => host.clock.after(world.chance.below(300), resolve));
    if (world.fault("tool failure", 0.05)) throw new Error(TOOL_ERROR);
    return world.called.get(ticket)!.needsApproval;
  }
  return {
    look: defineTool({ ...common, handler }),
    pay: defineTool({ ...common, approval: "always", handler }),
    refund: defineTool({ ...common, approval, handler }),
    scroll: defineTool({ ...common, placement: "page" }),
    paste: defineTool({ ...common, approval: "always", placement: "page" }),
    // No page implements it: a person answers.
    ask: defineTool({ ...common, placement: "page" }),
  };
}

export function pageTools(world: World, host: Host) {
  const handler = (input, { signal }) => run(world, host, input.ticket, signal, "page tools run");
  return { scroll: handler, paste: handler };
}

async function run(world: World, { clock, end }: Host, ticket: string, signal: AbortSignal, counted: string) {
  // The promises of a dead process or a closed tab run on here, which real ones do not.
  if (!clock.isAlive()) return new Promise(() => {});
  const call = world.called.get(ticket)!;
  world.count(counted);
  world.require(++call.runs === 1, () => `${ticket} ran twice`);
  world.require(call.finished, () => `${ticket} ran from an unfinished response`);
  world.require(
    !call.needsApproval || call.pressed.has("approve"),
    () => `${ticket} ran without its approval`,
  );
  world.require(!call.confirmed.has("deny"), () => `${ticket} ran after its denial`);

  const ms = world.chance.below(world.fault("slow tool", 0.2) ? 8000 : 300);
  if (world.fault("end during a tool", 0.06)) clock.after(world.chance.below(ms + 100), end);
  const heedsSignal = world.chance.of(0.5);
  const stopped = await new Promise<boolean>((resolve) => {
    clock.after(ms, () => resolve(false));
    if (heedsSignal) signal.addEventListener("abort", () => resolve(true));
  });
  call.ending = stopped || world.fault("tool failure", 0.1) ? "threw" : "returned";
  if (call.ending === "threw") throw new Error(TOOL_ERROR);
  return resultOf(ticket);
}
