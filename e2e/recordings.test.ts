import { expect, test } from "vitest";
import { modelServer, stream } from "../packages/server-kit/src/engines/api/test/model-server.js";
import { scratchFolder, startServer, startWithModel } from "./test/command.js";
import { eventsOf, expectations, hasRecordings, NO_RECORDINGS, providers } from "./test/recordings.js";
import { textOf, visit } from "./test/visitor.js";

const failures: Record<string, object> = {
  "responses/error.jsonl": { code: "provider_quota", detail: expect.stringContaining("allowance") },
  "anthropic/refusal.jsonl": { code: "refused", detail: expect.stringContaining("refused") },
};

test.for(Object.entries(providers))(
  "stores exactly the text and reasoning of each %s recording, or why it failed",
  async ([folder, provider], { skip }) => {
    skip(!hasRecordings, NO_RECORDINGS);
    const recordings = Object.entries(expectations()).filter(
      ([name, { tools }]) => name.startsWith(`${folder}/`) && tools.length === 0,
    );
    expect(recordings.length).toBeGreaterThan(1);
    const model = await modelServer(...recordings.map(([name]) => stream(eventsOf(name))));
    const cwd = scratchFolder();
    const server = await startWithModel(provider, model.url, [], cwd);
    const visitor = await visit(server.url);
    for (const index of recordings.keys()) await visitor.ask("Hello", `recording-${index}`);
    expect(model.requests).toHaveLength(recordings.length);

    // What a new process reads can only have come from storage.
    await server.stop("SIGKILL");
    await startServer(["--port", server.port], { cwd });
    for (const [index, [name, { text, reasoning }]] of recordings.entries()) {
      const turn = await visitor.turn(() => true, `recording-${index}`);
      expect(textOf(turn, "assistant"), name).toBe(text);
      expect(textOf(turn, "thinking"), name).toBe(reasoning);
      expect(turn.error, name).toEqual(failures[name]);
      expect(turn.status, name).toBe(failures[name] ? "failed" : "complete");
      expect(
        turn.messages.map((message) => message.text),
        name,
      ).not.toContain("");
      if (name.includes("web-search")) expect(turn.messages.at(-1), name).toHaveProperty("sources.0.url");
    }
  },
);
