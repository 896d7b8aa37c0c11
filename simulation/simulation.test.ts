import { beforeAll, describe, expect, it } from "vitest";
import { loadSimulation } from "./load.js";

const SEEDS = 300;

async function firstFailure(simulate, from: number, to: number) {
  for (let seed = from; seed <= to; seed++) {
    const { violations } = await simulate(seed).catch((error) => ({ violations: [error.stack] }));
    if (violations.length > 0) return `npm run simulate -- --seed ${seed}\n${violations.join("\n")}`;
  }
  return null;
}

describe("the simulation", () => {
  let simulate;
  beforeAll(async () => void (simulate = await loadSimulation()));

  it(`finds every promise kept in ${SEEDS} seeds`, async () => {
    expect(await firstFailure(simulate, 1, SEEDS)).toBeNull();
  });

  it("gives the same run for the same seed", async () => {
    const run = await simulate(1);
    expect(run.counts.messages).toBeGreaterThan(0);
    expect(await simulate(1)).toEqual(run);
  });
});

it.each([
  {
    bug: "a repeated message is admitted again",
    file: "runtime/admission.ts",
    replace: "if (earlier) return earlier;",
    with: "",
    caught: /reached the model twice|shows a message twice/,
  },
  {
    bug: "a message that was not saved is acknowledged",
    file: "runtime/admission.ts",
    replace: "await live.commit(body);",
    with: "await live.commit(body).catch(() => {});",
    caught: /was acknowledged/,
  },
  {
    bug: "a message goes to whoever is signed in by now",
    file: "handler/perform.ts",
    replace: "expectedActor(request));",
    with: "undefined);",
    caught: /model read|is shown/,
  },
  {
    bug: "a page overlooks a missing event",
    file: "client/follow.ts",
    replace: "ahead !== 1 &&",
    with: "false &&",
    caught: /a tab's|a wrong answer/,
  },
])("catches a planted bug: $bug", async (planted) => {
  expect(await firstFailure(await loadSimulation(planted), 1, SEEDS)).toMatch(planted.caught);
});
