import { expect, it, onTestFinished } from "vitest";
import { startSite, until } from "../../../server-kit/src/test/site.js";
import { retainGoal } from "../index.js";
import { connected, drop, retain } from "../test/readers.js";

async function start() {
  const site = await startSite();
  const line = { commands: [], reads: 0, next: [] };
  function request(url, init) {
    const pass = () => fetch(url, init);
    if (!url.endsWith("/goal")) return pass();
    if (init.method === "GET") line.reads++;
    else line.commands.push(JSON.parse(init.body));
    return (line.next.shift() ?? pass)(pass);
  }
  const reader = retain(site, { request });
  await connected(reader);
  const goal = retainGoal(reader);
  onTestFinished(goal.release);
  const is = (status) => until(() => expect(goal.$goal.get()?.status).toBe(status));
  return { ...site, line, goal, is, server: await site.open() };
}

it("sets, pauses, resumes and cancels the goal that it shows, and never reads it", async () => {
  const { goal, line, is } = await start();
  expect(await goal.pause()).toBe(false);
  expect(await goal.set({ objective: "Tidy up", tokenBudget: 500 })).toBe(true);
  await is("active");
  const { id } = goal.$goal.get();
  await goal.pause().then(() => is("paused"));
  await goal.resume({ tokenBudget: 900 }).then(() => is("active"));
  expect(goal.$goal.get()).toMatchObject({ objective: "Tidy up", tokenBudget: 900 });
  await goal.cancel().then(() => is(undefined));
  expect(line.commands.map(({ expectedGoalId }) => expectedGoalId)).toEqual([null, id, id, id]);
  expect(line.commands.map(({ expectedSegmentId }) => expectedSegmentId)).not.toContain(undefined);
  expect(new Set(line.commands.map(({ messageId }) => messageId)).size).toBe(4);
  expect(line.reads).toBe(0);
});

it("leaves alone a goal that took the place of the one it was meant for", async () => {
  const { goal, line, is, server } = await start();
  await goal.set({ objective: "First" }).then(() => is("active"));
  line.next.push(async (pass) => {
    await server.updateGoal({ action: "cancel", expectedGoalId: goal.$goal.get().id });
    await server.updateGoal({ action: "set", objective: "Second" });
    return pass();
  });
  expect(await goal.cancel()).toBe(false);
  await until(() => expect(goal.$goal.get()).toMatchObject({ objective: "Second", status: "active" }));
  expect(goal.$request.get()).toMatchObject({ state: "failed", problem: { code: "goal_changed" } });
});

it("sets one goal for a double press whose response is lost", async () => {
  const { goal, line, is, engine } = await start();
  line.next.push((pass) => pass().then(drop));
  const press = () => goal.set({ objective: "Tidy up" });
  expect(await Promise.all([press(), press()])).toEqual([true, false]);
  await is("active");
  await engine.next();
  expect(line.commands).toEqual([line.commands[0], line.commands[0]]);
  expect([goal.$request.get().state, engine.runs.length]).toEqual(["idle", 1]);
});

it("keeps the id of a command in doubt until the goal moves on", async () => {
  const { goal, line, is, server } = await start();
  await goal.set({ objective: "Tidy up" }).then(() => is("active"));
  line.next.push(drop, drop, drop, drop);
  expect([await goal.pause(), await goal.pause()]).toEqual([false, false]);
  const late = line.commands[1];
  expect(line.commands.slice(1)).toEqual([late, late, late, late]);
  expect(goal.$request.get().problem.code).toBe("network_error");

  await server.updateGoal(late).then(() => is("paused"));
  expect(goal.$request.get().state).toBe("idle");
  await server.updateGoal({ action: "resume", expectedGoalId: late.expectedGoalId }).then(() => is("active"));
  await goal.pause().then(() => is("paused"));
});

it("reports a refusal, and does not try again", async () => {
  const { goal, line } = await start();
  expect(await goal.set({ objective: "x".repeat(4001) })).toBe(false);
  expect(goal.$request.get().problem.detail).toContain("at most 4000");
  expect(line.commands).toHaveLength(1);
});
