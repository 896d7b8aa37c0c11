import { describe, expect, it } from "vitest";
import { asked, call, latch, notingTool, offeredIn, resultsIn, untilCalls } from "../test/calls.js";
import { testRuntime, textsOf } from "../test/fixtures.js";

const steering = (messageId, text) => ({ messageId, text, steer: true });

describe("a message that steers", () => {
  it("joins once the running call has its result, ahead of the queue", async () => {
    const slow = latch();
    const { tool, runs } = notingTool({ handler: () => slow.opened });
    const { run, conversation, engine, receipt, ended } = await asked({ tools: { look: tool } });
    call(run, "look").finish();
    await untilCalls(conversation, "running");
    await conversation.send({ messageId: "m2", text: "Later" });
    const steered = await conversation.send(steering("m3", "In blue"));
    expect(runs[0].signal.aborted).toBe(false);
    slow.open("found");
    const next = await engine.next();
    expect([next.prompt, resultsIn(next)]).toMatchObject(["In blue", [{ result: "found" }]]);
    next.say("Blue it is").finish();
    expect((await ended()).status).toBe("complete");
    expect(await conversation.wait(steered)).toMatchObject({
      status: "complete",
      steersTurnId: receipt.turnId,
    });
    expect((await engine.next()).prompt).toBe("Later");
  });

  it("is answered together with others that steer the same turn", async () => {
    const { run, conversation, engine } = await asked();
    await conversation.send(steering("m2", "In blue"));
    const last = await conversation.send(steering("m3", "And shorter"));
    run.say("Red").finish();
    (await engine.next()).say("Blue").finish();
    await conversation.wait(last);
    expect(textsOf(await conversation.read())).toEqual([
      "Refund it",
      "Red",
      "In blue",
      "And shorter",
      "Blue",
    ]);
  });

  it("is refused with nothing to steer, but keeps its receipt", async () => {
    const { run, conversation, answerAtOnce } = await asked();
    const receipt = await conversation.send(steering("m2", "In blue"));
    answerAtOnce();
    run.finish();
    await conversation.wait(receipt);
    expect(await conversation.send(steering("m2", "In blue"))).toEqual(receipt);
    await expect(conversation.send(steering("m3", "Green"))).rejects.toMatchObject({
      code: "nothing_to_steer",
    });
    await conversation.send({ messageId: "m3", text: "Green" });
  });

  it("is kept, and not run, after Stop", async () => {
    const { conversation, engine } = await asked();
    await conversation.send(steering("m2", "In blue"));
    await conversation.cancel();
    expect(await conversation.read()).toMatchObject({ status: "ready", queuePaused: true, queue: [{}] });
    expect(engine.runs).toHaveLength(1);
  });

  it("is authorized on its own", async () => {
    const { conversation } = await asked({ authorize: ({ operation }) => operation !== "steer" });
    await expect(conversation.send(steering("m2", "In blue"))).rejects.toMatchObject({ code: "forbidden" });
  });
});

describe("wake", () => {
  const news = { messageId: "w1", text: "The parcel has shipped.", data: { order: 17 } };

  it("starts one turn of the application's own, which a policy can tell from a person's", async () => {
    const tools = { look: notingTool().tool, refund: notingTool().tool };
    const toolPolicy = ({ name, origin }) => origin !== "application" || name === "look";
    const { open, engine, answerAtOnce } = testRuntime({ tools, toolPolicy });
    answerAtOnce();
    const conversation = await open();
    const receipt = await conversation.wake(news);
    expect(await conversation.wait(receipt)).toMatchObject({
      origin: "application",
      messages: [{ role: "system", text: news.text, data: news.data }, { role: "assistant" }],
    });
    expect(await conversation.wake(news)).toEqual(receipt);
    await expect(conversation.send(news)).rejects.toMatchObject({ code: "message_conflict" });
    expect(engine.runs.map(offeredIn)).toEqual([["look"]]);
  });

  it.each([
    ["send", "wake"],
    ["wake", "send"],
  ])("and send are authorized apart: %s without %s", async (allowed, refused) => {
    const { open, answerAtOnce } = testRuntime({ authorize: ({ operation }) => operation !== refused });
    answerAtOnce();
    const conversation = await open();
    await expect(conversation[refused](news)).rejects.toMatchObject({ code: "forbidden" });
    expect((await conversation.wait(await conversation[allowed](news))).status).toBe("complete");
  });

  it("waits behind a working turn", async () => {
    const { run, conversation, engine } = await asked();
    await conversation.wake(news);
    expect(engine.runs).toHaveLength(1);
    run.say("Done").finish();
    expect((await engine.next()).prompt).toBe(news.text);
  });
});
