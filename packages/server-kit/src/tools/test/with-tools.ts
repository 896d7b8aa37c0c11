import type { RuntimeOptions } from "../../runtime.js";
import { testRuntime } from "../../test/fixtures.js";

/** A conversation whose model makes the calls that it is given, one a round, and then answers. */
export async function withTools(tools: RuntimeOptions["tools"], options: Partial<RuntimeOptions> = {}) {
  const parts = testRuntime({ tools, ...options });
  const conversation = await parts.open();

  async function ask(...calls: [name: string, input?: object][]) {
    parts.engine.onRun = (run) => {
      const [name, input = {}] = calls.shift() ?? [];
      (name ? run.call(name, input) : run.say("Done.")).finish();
    };
    const { turnId } = await conversation.send({ messageId: crypto.randomUUID(), text: "Go" });
    return outcome(turnId);
  }

  async function outcome(turnId: string) {
    const turn = await conversation.wait({ turnId });
    const { tools: offered = [], history } = parts.engine.runs.at(-1).request;
    return {
      turn,
      offered: offered.map(({ name }) => name),
      shown: turn.messages.flatMap((message) => (message.role === "tool" ? [message.call] : [])),
      results: history.at(-1).rounds?.flatMap((round) => round.calls.map(({ result }) => result)) ?? [],
    };
  }

  return { ...parts, conversation, ask, outcome };
}
