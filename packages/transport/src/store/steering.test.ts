import { expect, it } from "vitest";
import { textsOf } from "../../../server-kit/src/test/fixtures.js";
import { startSite, until } from "../../../server-kit/src/test/site.js";
import { connected, drop, interceptor, refuse, retain } from "../test/readers.js";

async function working() {
  const site = await startSite();
  const line = interceptor();
  const reader = retain(site, { request: line.request });
  await connected(reader);
  const { turnId } = await reader.send({ text: "one" });
  const run = (await site.engine.next()).say("First");
  site.answerAtOnce();
  line.sends.length = 0;
  async function endTurn() {
    run.finish();
    await (await site.open()).wait({ turnId });
  }
  const shows = (...texts) => until(() => expect(textsOf(reader.$snapshot.get())).toEqual(texts));
  return { ...site, line, reader, turnId, endTurn, shows };
}

it("puts a steering draft before the queue, and joins it to the working turn", async () => {
  const { reader, turnId, endTurn, shows } = await working();
  await reader.send({ text: "later" });
  reader.$draft.set("now");
  expect(await reader.sendDraft({ steer: true })).toMatchObject({ state: "accepted", steer: true });
  expect(reader.$draft.get()).toBe("");
  await endTurn();
  await shows("one", "First", "now", "Re: now", "later", "Re: later");
  expect(reader.$snapshot.get().conversationLog[1].steersTurnId).toBe(turnId);
});

it("sends it as an ordinary message, under the same id, if the turn ends first", async () => {
  const { reader, line, endTurn, shows } = await working();
  const states = new Set();
  reader.$deliveries.listen((all) => all.forEach(({ state }) => states.add(state)));
  line.next.push((pass) => endTurn().then(pass));
  const [steer] = await Promise.all([
    reader.send({ text: "now", steer: true }),
    reader.send({ text: "next" }),
  ]);
  expect(steer.state).toBe("accepted");
  await shows("one", "First", "now", "Re: now", "next", "Re: next");
  expect(line.sends.slice(0, 2).map(({ messageId, steer }) => [messageId, steer])).toEqual([
    [steer.messageId, true],
    [steer.messageId, undefined],
  ]);
  expect([...states]).not.toContain("failed");
});

it.each([
  ["the steering message", 0],
  ["the ordinary message that took its place", 1],
])("repeats nothing when the response to %s is lost", async (_, refusals) => {
  const { reader, line, endTurn, shows, engine } = await working();
  if (refusals) line.next.push((pass) => endTurn().then(pass));
  line.next.push((pass) => pass().then(drop));
  const { messageId } = await reader.send({ text: "now", steer: true });
  await reader.retry(messageId);
  await endTurn();
  await shows("one", "First", "now", "Re: now");
  expect([line.sends.length, engine.runs.length]).toEqual([1 + refusals, 2]);
});

it("still steers when a refused message is retried", async () => {
  const { reader, line, turnId } = await working();
  line.next.push(refuse);
  const { messageId, state } = await reader.send({ text: "now", steer: true });
  expect(state).toBe("failed");
  await reader.retry(messageId);
  await until(() => expect(reader.$snapshot.get().queue).toMatchObject([{ steersTurnId: turnId }]));
});

it("does not send again what was taken back while it was being refused", async () => {
  const { reader, line, endTurn, shows } = await working();
  line.next.push(async (pass) => {
    const response = await endTurn().then(pass);
    await reader.edit("steer-1");
    return response;
  });
  expect(await reader.send({ messageId: "steer-1", text: "now", steer: true })).toBeNull();
  await reader.send({ text: "next" });
  await shows("one", "First", "next", "Re: next");
  expect(line.sends.map(({ text }) => text)).toEqual(["now", "next"]);
  expect(reader.$draft.get()).toBe("now");
});
