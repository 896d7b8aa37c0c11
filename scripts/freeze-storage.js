// Writes a sample of each stored format through the built runtime. frozen.test.ts opens them.
// Run it once for each new format, and never replace a sample of a format that has been released.
import {
  createAssistantHandler,
  createConversationRuntime,
  defineTool,
  memoryAttachments,
} from "assistant-elements/runtime";
import { anonymousVisitors, fileStorage, sqliteStorage } from "assistant-elements/server";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { root } from "./setup.js";

const folder = join(root, "packages/server-kit/src/storage/test/frozen", process.argv[2] ?? "");
if (!process.argv[2] || existsSync(folder)) {
  console.error("Name a sample that does not exist yet: node scripts/freeze-storage.js format-2");
  process.exit(1);
}

const engine = {
  async *run({ history }) {
    const { messages, rounds = [], instruction } = history.at(-1);
    const input = instruction ? "Hang" : messages[0].text;
    if (input === "Refund") {
      const name = ["look", "refund"][rounds.length];
      yield { type: "call", id: name, name, arguments: '{"order":"17"}', memo: "of the call" };
      return yield { type: "finish", memo: "of the round" };
    }
    if (input === "Fail") return yield { type: "finish", problem: { code: "refused", detail: "No." } };
    yield { type: "text", role: "thinking", text: "Let me see." };
    yield { type: "text", role: "assistant", text: "You said: " };
    yield { type: "text", role: "assistant", text: input };
    if (input === "Hang") await new Promise(() => {});
    yield { type: "source", source: { url: "https://example.com/", title: "Example" } };
    yield { type: "finish", usage: { inputTokens: 3, outputTokens: 5 }, memo: { signature: "private" } };
  },
};

const tool = (approval) =>
  defineTool({ description: "Acts.", input: { type: "object" }, approval, handler: () => ({ total: 5 }) });

async function fill(kind, storage) {
  const attachments = memoryAttachments();
  const runtime = createConversationRuntime({
    storage,
    attachments,
    engines: { scripted: engine },
    tools: { look: tool("never"), refund: tool("always") },
    limits: { uploadExpiryMs: 60_000 },
  });
  const open = (id, context = { actor: "ada" }) => runtime.open({ id, context });
  const ask = async (conversation, message) => conversation.wait(await conversation.send(message));

  const settled = await open("settled");
  await ask(settled, { messageId: "m1", text: "nul\0 half\ud83d whole😀", data: { page: 7 } });
  await ask(settled, { messageId: "m2", text: "Fail" });
  await settled.withdraw({ messageId: "withdrawn" });
  const branched = await open("branched", { actor: "cy" });
  const first = await ask(branched, { messageId: "m1", text: "First" });
  await ask(branched, { messageId: "m2", text: "Second", replacesTurnId: first.turnId });
  await branched.switchBranch({ turnId: first.turnId });
  await branched.setFeedback({ messageId: first.messages.at(-1).messageId, feedback: "up" });
  await branched.configure({ configuration: { tone: "dry" } });
  await branched.update({ title: "Renamed", archived: true });
  await ask(await open("settled", { actor: "bo", workspace: "shop" }), { messageId: "m1", text: "Mine" });

  const withFiles = await open("files", { actor: "di" });
  const { attachmentId } = await withFiles.upload({ fileName: "sent.txt", bytes: Buffer.from("Sent") });
  await ask(withFiles, { messageId: "m1", text: "", attachmentIds: [attachmentId] });
  await withFiles.upload({ fileName: "unsent.txt", bytes: Buffer.from("Unsent") });

  await ask(await open("waiting", { actor: "ed" }), { messageId: "m1", text: "Refund" });
  const striving = await open("goal", { actor: "ed" });
  await striving.updateGoal({ action: "set", messageId: "g1", objective: "Tidy up", tokenBudget: 900 });

  const deleted = await open("deleted");
  await ask(deleted, { messageId: "m1", text: "Forget this" });
  await deleted.delete();

  const handler = createAssistantHandler({ runtime, authenticate: anonymousVisitors() });
  const visitor = await handler.fetch(new Request("http://localhost/assistant/visitors", { method: "POST" }));
  writeFileSync(join(folder, kind, "visitor.json"), await visitor.text());

  const crashed = await open("crashed");
  await crashed.send({ messageId: "m1", text: "Hang" });
  await crashed.send({ messageId: "m2", text: "Queued" });
  // Once a checkpoint is saved, storage is taken away with the turn still working, as in a crash.
  await setTimeout(1500);
  await storage.close();
}

await fill("sqlite", sqliteStorage({ file: join(folder, "sqlite/data/assistant.db") }));
await fill("file", fileStorage({ directory: join(folder, "file/data") }));
for (const suffix of ["lock", "shm", "wal"]) rmSync(join(folder, `sqlite/data/assistant.db-${suffix}`));
rmSync(join(folder, "file/data/assistant.lock"));
process.exit(0);
