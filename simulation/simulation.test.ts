import { beforeAll, describe, expect, it } from "vitest";
import { loadSimulation } from "./load.js";
import { plantedBugs } from "./planted-bugs.js";

const SEEDS = 150;

async function firstFailure(simulate, pattern = /./) {
  for (let seed = 1; seed <= SEEDS; seed++) {
    const { violations } = await simulate(seed).catch((error) => ({ violations: [error.stack] }));
    if (violations.some((violation) => pattern.test(violation)))
      return `npm run simulate -- --seed ${seed}\n${violations.join("\n")}`;
  }
  return null;
}

describe("the simulation", () => {
  let simulate;
  beforeAll(async () => void (simulate = await loadSimulation()));

  it(`finds every promise kept in ${SEEDS} seeds`, async () => {
    expect(await firstFailure(simulate)).toBeNull();
  });

  it("gives the same run for the same seed", async () => {
    const run = await simulate(1);
    expect(run.counts.messages).toBeGreaterThan(0);
    expect(await simulate(1)).toEqual(run);
  });
});

it.each(plantedBugs)("catches a planted bug: $bug", async (planted) => {
  expect(await firstFailure(await loadSimulation(planted), planted.caught)).not.toBeNull();
});
