// What an earlier version stored must open in this one. Never change a sample to make these pass.
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import type { Engine, EngineRequest } from "../engines/contract.js";
import { createAssistantHandler } from "../handler/create-handler.js";
import { anonymousVisitors } from "../handler/visitors.js";
import { createConversationRuntime } from "../runtime/create-runtime.js";
import type { Context } from "../runtime/environment.js";
import type { RuntimeOptions } from "../runtime/settings.js";
import { callsIn, lastTurnOf, notingTool } from "../test/calls.js";
import { manualClock } from "../test/fixtures.js";
import { onDisk, temporaryFolder } from "./test/folders.js";

const frozen = join(import.meta.dirname, "test/frozen");
const samples = readdirSync(frozen).flatMap((name) => [[name, "sqlite"] as const, [name, "file"] as const]);
const AWKWARD = "nul\0 half\ud83d whole😀";

describe.each(samples)("the sample %s in %s storage", (name, kind) => {
  function openCopy(options: Partial<RuntimeOptions> = {}) {
    const folder = temporaryFolder();
    cpSync(join(frozen, name, kind), folder, { recursive: true });
    const requests: EngineRequest[] = [];
    const scripted: Engine = {
      async *run(request) {
        requests.push(request);
        yield { type: "finish" };
      },
    };
    const runtime = createConversationRuntime({
      storage: onDisk[kind](folder),
      engines: { scripted },
      ...options,
    });
    onTestFinished(() => runtime.close());
    const open = (id: string, context: Context = { actor: "ada" }) => runtime.open({ id, context });
    return { runtime, requests, open };
  }

  it("shows its turns whole, each to its own actor", async () => {
    const { runtime, open } = openCopy();
    expect((await (await open("settled")).read()).conversationLog).toMatchObject([
      {
        status: "complete",
        usage: { inputTokens: 3, outputTokens: 5 },
        messages: [
          { role: "user", messageId: "m1", text: AWKWARD, data: { page: 7 } },
          { role: "thinking", text: "Let me see." },
          { role: "assistant", text: `You said: ${AWKWARD}`, sources: [{ url: "https://example.com/" }] },
        ],
      },
      { status: "failed", error: { code: "refused" }, messages: [{ text: "Fail" }] },
    ]);
    const other = await (await open("settled", { actor: "bo", workspace: "shop" })).read();
    expect(other.conversationLog.map(({ messages }) => messages[0]?.text)).toEqual(["Mine"]);
    const { conversations } = await runtime.list({ context: { actor: "ada" } });
    expect(conversations.map(({ id }) => id)).toEqual(["crashed", "settled"]);
  });

  it("remembers which ids were accepted, withdrawn and deleted", async () => {
    const { open, requests } = openCopy();
    const settled = await open("settled");
    const { turnId } = await settled.send({ messageId: "m2", text: "Fail" });
    expect(turnId).toBe((await settled.read()).conversationLog[1]?.turnId);
    await expect(settled.send({ messageId: "withdrawn", text: "Late" })).rejects.toThrow("message_withdrawn");
    expect(await (await open("deleted")).read()).toMatchObject({ generation: 1, conversationLog: [] });
    expect(requests).toEqual([]);
  });

  it("goes on from its history, with the engine's private memo", async () => {
    const { open, requests } = openCopy();
    const settled = await open("settled");
    const turn = await settled.wait(await settled.send({ messageId: "m3", text: "And now?" }));
    expect(turn).toMatchObject({ status: "complete", depth: 2 });
    expect(requests[0]?.history.map(({ memo }) => memo)).toEqual([
      { signature: "private" },
      undefined,
      undefined,
    ]);
  });

  it("keeps branches, ratings and settings", async () => {
    const { open, requests } = openCopy();
    const conversation = await open("branched", { actor: "cy" });
    const { conversationLog, ...state } = await conversation.read();
    expect(state).toMatchObject({ title: "Renamed", archived: true });
    expect(conversationLog[0].messages.at(-1).feedback).toBe("up");
    await conversation.switchBranch({ turnId: conversationLog[0].siblingIds[1] });
    await conversation.wait(await conversation.send({ messageId: "new", text: "More" }));
    expect(requests[0].history[0].messages[0].text).toBe("Second");
    expect(requests[0].configuration).toEqual({ tone: "dry" });
  });

  it("keeps a message's file, and erases the upload that was never sent", async () => {
    const erased: string[] = [];
    const attachments = {
      put: async () => {},
      get: async () => Buffer.from("Sent"),
      delete: async (id: string) => void erased.push(id),
    };
    const clock = manualClock();
    const conversation = await openCopy({ attachments, clock }).open("files", { actor: "di" });
    clock.advance(0);
    await vi.waitFor(() => expect(erased).toHaveLength(1), { timeout: 15_000 });
    const [file] = (await conversation.read()).conversationLog[0].messages[0].attachments;
    expect(await conversation.download(file)).toMatchObject({ fileName: "sent.txt", size: 4 });
    await conversation.delete();
    expect(erased[1]).toBe(file.attachmentId);
  });

  it("still waits for its approval, and keeps the result of the call before", async () => {
    const { tool, runs } = notingTool({ approval: "always" });
    const { open, requests } = openCopy({ tools: { refund: tool } });
    const conversation = await open("waiting", { actor: "ed" });
    const turn = await lastTurnOf(conversation);
    await conversation.decide({ callId: callsIn(turn)[1].callId, decision: "approve" });
    expect((await conversation.wait(turn)).status).toBe("complete");
    expect(runs).toMatchObject([{ input: { order: "17" } }]);
    expect(requests[0].history[0].rounds).toMatchObject([
      { memo: "of the round", calls: [{ name: "look", result: { total: 5 }, memo: "of the call" }] },
      { calls: [{ name: "refund", result: "done" }] },
    ]);
  });

  it("keeps its goal, paused, and knows the command that set it", async () => {
    const conversation = await openCopy().open("goal", { actor: "ed" });
    const goal = { objective: "Tidy up", tokenBudget: 900 };
    expect(await conversation.updateGoal({ action: "set", messageId: "g1", ...goal })).toMatchObject({
      ...goal,
      status: "paused",
      turnsUsed: 1,
    });
  });

  it("still knows the visitor whose token it signed", async () => {
    const { token } = JSON.parse(readFileSync(join(frozen, name, kind, "visitor.json"), "utf8"));
    const handler = createAssistantHandler({
      runtime: openCopy().runtime,
      authenticate: anonymousVisitors(),
    });
    const headers = { authorization: `Bearer ${token}` };
    const response = await handler.fetch(
      new Request("http://localhost/assistant/conversations", { headers }),
    );
    expect(response.status).toBe(200);
  });

  it("recovers the turn that a crash cut off, and keeps its queue", async () => {
    const { open, requests } = openCopy();
    expect(await (await open("crashed")).read()).toMatchObject({
      conversationLog: [
        { status: "interrupted", messages: [{}, {}, { text: "You said: Hang", status: "incomplete" }] },
      ],
      queue: [{ messages: [{ text: "Queued" }] }],
      queuePaused: true,
    });
    expect(requests).toEqual([]);
  });
});
