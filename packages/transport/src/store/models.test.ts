import * as v from "valibot";
import { expect, it, onTestFinished } from "vitest";
import { startSite, until } from "../../../server-kit/src/test/site.js";
import { retainModels } from "../index.js";
import { connected, interceptor, retain } from "../test/readers.js";

const small = { provider: "lab", model: "small" };
const medium = { provider: "lab", model: "medium" };
const large = { provider: "works", model: "large" };
const offered = () => [
  small,
  { ...medium, efforts: ["low"] },
  { ...large, label: "Big One", efforts: ["low", "high"] },
];
const configurationSchema = v.object({
  tone: v.optional(v.picklist(["plain", "warm"]), "plain"),
  words: v.optional(v.pipe(v.number(), v.maxValue(500))),
});

async function start(models = () => offered(), state = "ready") {
  const who = { actor: "ada" };
  const site = await startSite({
    runtimeOptions: { models, configurationSchema },
    authenticate: () => ({ ...who }),
  });
  const line = interceptor();
  const reader = retain(site, { request: line.request });
  const [held, other] = [retainModels(reader), retainModels(reader)];
  onTestFinished(() => [held, other].forEach(({ release }) => release()));
  const shows = (expected, holder = held) =>
    until(() => expect(holder.$chooser.get()).toMatchObject(expected));
  await connected(reader);
  await shows({ catalogue: { state } });
  const writes = () => line.calls.filter((call) => /selection|configuration/.test(call));
  return { ...site, line, who, reader, held, other, shows, writes };
}

it("saves a draft only when it is applied, and then every view has it", async () => {
  const { held, other, shows, writes, line, reader, engine } = await start();
  held.pick(large);
  held.setEffort("high");
  held.setSetting("tone", "warm");
  const draft = { selection: { ...large, effort: "high" }, configuration: { tone: "warm" } };
  await shows({ ...draft, saved: small, efforts: ["low", "high"], changed: true });
  await shows({ selection: small, configuration: { tone: "plain" }, changed: false }, other);
  expect(writes()).toEqual([]);
  expect(await Promise.all([held.apply(), held.apply()])).toEqual([true, false]);
  await shows({ ...draft, saved: { ...large, option: { label: "Big One" } }, changed: false }, other);
  await reader.send({ text: "Hi" });
  expect((await engine.next()).request).toMatchObject(draft);
  expect([writes().length, line.calls.filter((call) => call === "GET /models").length]).toEqual([2, 1]);
});

it("keeps an effort only for a model that takes it, and saves nothing that is unchanged", async () => {
  const { held, writes } = await start();
  const after = (model) => (held.pick(model), held.$chooser.get().selection);
  held.pick(large);
  held.setEffort("low");
  expect([after(medium), after(small)]).toEqual([{ ...medium, effort: "low" }, small]);
  held.setSetting("tone", "plain");
  held.setSetting("words", null);
  expect([await held.apply(), writes()]).toEqual([true, []]);
});

it.each([
  [6, null, 6],
  [7, "big WORKS", 1],
])("with %i models, the search is %j", async (count, search, matches) => {
  const more = Array.from({ length: count - 3 }, (_, at) => ({ provider: "works", model: `m${at}` }));
  const { held } = await start(() => [...offered(), ...more]);
  held.search("big WORKS");
  expect(held.$chooser.get()).toMatchObject({ search, matches: { length: matches } });
});

it("keeps a refused draft with the cause, and changes nothing", async () => {
  const { held, shows, writes } = await start();
  held.pick(large);
  held.setSetting("words", 900);
  expect(await held.apply()).toBe(false);
  const problem = { detail: expect.stringContaining("configuration.words") };
  await shows({ selection: large, configuration: { words: 900 }, saving: { state: "failed", problem } });
  expect(writes()).toHaveLength(1);
  held.reset();
  await shows({ selection: small, changed: false, saving: { state: "idle" } });
});

it("keeps what was changed while it saved", async () => {
  const { held, shows } = await start();
  held.pick(large);
  const applied = held.apply();
  held.setSetting("words", 100);
  await applied;
  await shows({ saved: large, configuration: { words: 100 }, changed: true, saving: { state: "idle" } });
});

it("loads the catalogue again after a failure, and when a model turns out to be withdrawn", async () => {
  let models = null;
  const { held, shows } = await start(() => models, "failed");
  models = offered();
  await held.reload();
  held.pick(large);
  models.pop();
  expect(await held.apply()).toBe(false);
  await shows({ matches: { length: 2 }, saving: { problem: { code: "model_not_offered" } } });
});

it("drops one person's catalogue and draft when another signs in", async () => {
  const { held, shows, who, upgrades } = await start(({ context }) =>
    context.actor === "ada" ? offered() : [medium],
  );
  held.pick(large);
  who.actor = "bo";
  upgrades.forEach(({ socket }) => socket.destroy());
  await shows({ matches: [medium], selection: medium, changed: false });
});
