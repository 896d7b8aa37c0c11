import { setImmediate } from "node:timers/promises";
import { expect, it, onTestFinished, vi } from "vitest";
import { WebSocket } from "ws";
import { startSite, until } from "../../../server-kit/src/test/site.js";
import { thisPage } from "../client/page.js";
import { createAssistantApi, retainQuestions, retainSuggestions, type SuggestionsOptions } from "../index.js";
import { connected, retain } from "../test/readers.js";

const idea = (prompt: string) => ({ label: prompt, prompt });

/** The pause before a request passes when the test says so, and so does the server's answer. */
async function start(options?: SuggestionsOptions) {
  const pauses = new Set<() => void>();
  const page = thisPage();
  const { after } = page;
  const spy = vi.spyOn(page, "after").mockImplementation((ms, action) => {
    if (ms !== 750) return after(ms, action);
    pauses.add(action);
    return () => pauses.delete(action);
  });
  onTestFinished(() => spy.mockRestore());
  const requests = [];
  const site = await startSite({
    runtimeOptions: {
      suggestions: (request) =>
        new Promise((resolve, reject) => requests.push({ ...request, resolve, reject })),
    },
  });
  const signals: AbortSignal[] = [];
  let answered: Promise<unknown>;
  const api = createAssistantApi({ endpoint: site.endpoint, getToken: () => "key-ada", WebSocket });
  // It ignores the signal, so that a late result does arrive.
  function suggest(input, { signal }) {
    signals.push(signal);
    return (answered = api.suggest(input));
  }
  const reader = retain(site, { backend: { ...api, suggest } });
  await connected(reader);
  const held = retainSuggestions(reader, options);
  onTestFinished(held.release);
  return {
    reader,
    held,
    pauses,
    signals,
    async turn(answer = "Hello", problem?) {
      const { turnId } = await reader.send({ text: "Hi" });
      (await site.engine.next()).say(answer).finish(problem);
      await until(() =>
        expect(reader.$snapshot.get()).toMatchObject({ status: "ready", headTurnId: turnId }),
      );
    },
    async pause() {
      const [action, ...others] = pauses;
      expect(others).toEqual([]);
      pauses.clear();
      action();
      const done = answered.catch(() => {}).then(() => setImmediate());
      await until(() => expect(requests).toHaveLength(1));
      const { turns, resolve, reject } = requests.pop();
      return {
        turns,
        give: (prompt) => (resolve([idea(prompt)]), done),
        fail: () => (reject(new Error("No.")), done),
      };
    },
  };
}

it("offers the starters in an empty conversation, and asks the server for nothing", async () => {
  const { held, reader, pauses } = await start({ starters: ["Plan", { label: "Help", prompt: "Help me" }] });
  expect(held.$suggestions.get()).toEqual([idea("Plan"), { label: "Help", prompt: "Help me" }]);
  expect(pauses.size).toBe(0);
  const sent = reader.send({ text: "Hi" });
  expect(held.$suggestions.get()).toEqual([]);
  await sent;
  expect(() => retainSuggestions(reader, { starters: "Plan" as never })).toThrow("starters must be a list");
});

it("takes the server's starters where the page has none", async () => {
  const { held, pause } = await start();
  const { turns, give } = await pause();
  await give("Begin");
  expect([turns, held.$suggestions.get()]).toEqual([[], [idea("Begin")]]);
});

it("asks once for all views, 750 ms after an answer, and keeps the result while a person types", async () => {
  const { held, reader, turn, pause, pauses } = await start();
  const other = retainSuggestions(reader);
  await turn();
  await (await pause()).give("Why?");
  reader.$draft.set("W");
  expect([held.$suggestions.get(), other.$suggestions.get()]).toEqual([[idea("Why?")], [idea("Why?")]]);
  reader.$draft.set("");
  expect(pauses.size).toBe(0);
  await turn();
  expect([held.$suggestions.get(), pauses.size]).toEqual([[], 1]);
  other.release();
  expect(pauses.size).toBe(1);
  held.release();
  expect(pauses.size).toBe(0);
});

it.each([
  ["typing", ({ reader }) => reader.$draft.set("W")],
  ["a new turn", ({ turn }) => turn()],
  ["a release", ({ held }) => held.release()],
])("aborts the request on %s, and drops its late result", async (_, change) => {
  const stage = await start();
  await stage.turn();
  const { give } = await stage.pause();
  await change(stage);
  expect(stage.signals.map(({ aborted }) => aborted)).toEqual([true]);
  await give("Late");
  expect(stage.held.$suggestions.get()).toEqual([]);
});

it("asks for nothing after a failed turn, beside a form or over a draft, and fails in silence", async () => {
  const { reader, turn, pauses, pause } = await start();
  await turn("Half", { code: "provider_error", detail: "It broke." });
  expect(pauses.size).toBe(0);
  const questions = retainQuestions(reader);
  await turn("Choices:\n- Yes\n- No");
  expect(pauses.size).toBe(0);
  reader.$draft.set("W");
  questions.release();
  expect(pauses.size).toBe(0);
  reader.$draft.set("");
  await (await pause()).fail();
  expect([reader.$problem.get(), pauses.size]).toEqual([null, 0]);
});

it("fills the draft with a choice, and never sends it or loses typed text", async () => {
  const { held, reader } = await start();
  held.choose(idea("One"));
  held.choose(idea("Two"));
  expect(reader.$draft.get()).toBe("Two");
  reader.$draft.set("Two, please");
  held.choose(idea("One"));
  held.choose(idea("One"));
  expect([reader.$draft.get(), reader.$deliveries.get()]).toEqual(["Two, please\nOne", []]);
});
