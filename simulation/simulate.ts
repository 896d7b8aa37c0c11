import { openBrowser } from "./browser.js";
import { checkConverged, checkErased, checkStored } from "./checks.js";
import { act, tidyUp } from "./person.js";
import { startServer } from "./server.js";
import { ACTORS, CONVERSATIONS, createWorld } from "./world.js";

const ACTIONS = 50;

/** One stormy minute or so, then calm. The same seed gives the same run. */
export async function simulate(seed: number) {
  const world = createWorld(seed);
  const { chance, time } = world;
  const server = startServer(world);
  const browsers = [openBrowser(world, server), openBrowser(world, server)];

  for (let action = 0; action < ACTIONS; action++) {
    await time.pass(chance.below(chance.pick([30, 1000, 6000])));
    act(world, server, chance.pick(browsers));
  }

  world.stormy = false;
  for (const browser of browsers) {
    if (!browser.device.actor) browser.signIn(chance.pick(ACTORS));
    browser.setOnline(true);
  }
  const views = () => browsers.flatMap(({ tabs }) => tabs.flatMap((tab) => tab.views));
  const unsettled = () => views().some((view) => view.$deliveries.get().length > 0);
  // Edits go one a round, because each needs a conversation at rest.
  for (let round = 0; round < 3 || (round < ACTIONS && unsettled()); round++) {
    // The first wait outlasts every request that hangs.
    await time.pass(round === 0 ? 130_000 : 20_000);
    for (const view of views()) {
      view.reconnect();
      tidyUp(view);
    }
  }

  for (const actor of ACTORS) {
    for (const id of CONVERSATIONS) {
      const conversation = await server.process.runtime.open({ id, context: { actor } });
      await conversation.retrySave();
      await conversation.resumeQueue();
    }
  }
  await time.pass(60_000);

  for (const actor of ACTORS) {
    for (const id of CONVERSATIONS) {
      const conversation = await server.process.runtime.open({ id, context: { actor } });
      const stored = await conversation.read({ limit: 100 });
      for (const { tabs } of browsers.filter(({ device }) => device.actor === actor)) {
        const showing = tabs.flatMap((tab) => tab.views).filter((view) => view.conversationId === id);
        for (const view of showing) checkConverged(world, view, stored);
      }
      checkStored(world, actor, { ...stored, conversationLog: await everyTurn(conversation) });
    }
  }
  for (const browser of browsers) checkErased(world, browser);
  return { violations: world.violations, counts: world.counts };
}

/** The turns of all branches. */
async function everyTurn(conversation) {
  const found = new Map();
  for (;;) {
    for (const turn of (await conversation.read({ limit: 100 })).conversationLog)
      found.set(turn.turnId, turn);
    const turnId = [...found.values()].flatMap(({ siblingIds }) => siblingIds).find((id) => !found.has(id));
    if (!turnId) return [...found.values()];
    await conversation.switchBranch({ turnId });
  }
}
