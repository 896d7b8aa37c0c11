import { expect, it } from "vitest";
import { watchedStore } from "../../../server-kit/src/test/files.js";
import { startSite, until } from "../../../server-kit/src/test/site.js";
import { retainAttachments } from "../index.js";
import { connected, drop, interceptor, refuse, retain } from "../test/readers.js";

const file = (name: string, text = name) => new File([text], name);
const namesOf = (attachments = []) => attachments.map(({ fileName }) => fileName);

async function start(options = {}) {
  const store = watchedStore();
  const site = await startSite({ runtimeOptions: { attachments: store, limits: { attachmentBytes: 100 } } });
  const line = interceptor();
  const uploads = { holding: false, held: [] as { url: string; pass(): void; fail(): void }[] };
  const request = (url: string, init: RequestInit) =>
    uploads.holding && url.includes("fileName=")
      ? new Promise<Response>((resolve) =>
          uploads.held.push({ url, pass: () => resolve(fetch(url, init)), fail: () => resolve(drop()) }),
        )
      : line.request(url, init);
  const reader = retain(site, { request, ...options });
  await connected(reader);
  await until(() => expect(reader.$snapshot.get()).not.toBeNull());
  const files = retainAttachments(reader);
  const states = (...expected: string[]) =>
    until(() => expect(files.$uploads.get().map(({ state }) => state)).toEqual(expected));
  const attach = async (name: string) => {
    files.add([file(name)]);
    await until(() => expect(namesOf(reader.$draftAttachments.get())).toContain(name));
  };
  const held = (count: number) => until(() => expect(uploads.held).toHaveLength(count));
  const sentFiles = async () =>
    namesOf((await site.engine.next()).request.history.at(-1).messages[0].attachments);
  return { ...site, store, line, uploads, reader, files, states, attach, held, sentFiles };
}

it("uploads two at once, holds Send back meanwhile, and sends them in the order chosen", async () => {
  const { reader, files, uploads, states, sentFiles } = await start();
  uploads.holding = true;
  reader.$draft.set("Read these");
  files.add([file("a.txt"), file("b.txt"), file("c.txt")]);
  await states("uploading", "uploading", "queued");
  const pass = (name) => until(() => uploads.held.find(({ url }) => url.includes(name)).pass());
  await pass("b.txt");
  await pass("c.txt");
  await states("uploading", "ready", "ready");
  expect(await reader.sendDraft()).toBeNull();
  await pass("a.txt");
  await states("ready", "ready", "ready");
  await reader.sendDraft();
  expect(await sentFiles()).toEqual(["a.txt", "b.txt", "c.txt"]);
  await states();
});

it("lets a failed upload block Send and a cancelled one not, and tries either again", async () => {
  const { reader, files, uploads, states, held } = await start();
  uploads.holding = true;
  reader.$draft.set("Hi");
  files.add([file("a.txt")]);
  const [{ key }] = files.$uploads.get();
  await held(1);
  uploads.held[0].fail();
  await states("failed");
  expect(reader.$canSend.get()).toBe(false);
  files.retry(key);
  files.cancel(key);
  await states("cancelled");
  expect(reader.$canSend.get()).toBe(true);
  uploads.holding = false;
  files.retry(key);
  await states("ready");
});

it("refuses by name, with no request, what the server would not take", async () => {
  const { files, line, states } = await start();
  const eleven = Array.from({ length: 11 }, (_, index) => file(`${index}.txt`));
  files.add([file("app.exe"), file("long.txt", "x".repeat(101)), ...eleven]);
  expect(files.$refused.get().map(({ fileName, problem }) => `${fileName} ${problem.code}`)).toEqual([
    "app.exe file_unsupported",
    "long.txt file_too_large",
    "10.txt too_many_files",
  ]);
  await states(...Array(10).fill("ready"));
  expect(line.calls.filter((call) => call.endsWith("/attachments"))).toHaveLength(10);
});

it("erases a removed upload on the server", async () => {
  const { files, store, attach } = await start();
  await attach("a.txt");
  files.remove(files.$uploads.get()[0].key);
  await until(() => expect(store.ids.size).toBe(0));
});

it("keeps a failed message's files for Retry, and gives a queued one's back on Edit", async () => {
  const { reader, line, attach, states, sentFiles, files } = await start();
  await attach("a.txt");
  line.next.push(refuse);
  const failed = await reader.sendDraft();
  expect([failed.state, namesOf(failed.attachments)]).toEqual(["failed", ["a.txt"]]);
  await reader.retry(failed.messageId);
  expect(await sentFiles()).toEqual(["a.txt"]);

  await attach("b.txt");
  const queued = await reader.sendDraft();
  await until(() => expect(reader.$snapshot.get().queue).toHaveLength(1));
  await states();
  await reader.edit(queued.messageId);
  await states("ready");
  expect(await (await files.read(reader.$draftAttachments.get()[0])).text()).toBe("b.txt");
});

it("keeps a message's files through an edit, and leaves the draft's alone", async () => {
  const { reader, attach, answerAtOnce, sentFiles } = await start();
  answerAtOnce();
  await attach("a.txt");
  const { turnId } = await reader.sendDraft();
  await sentFiles();
  await until(() => expect(reader.$snapshot.get().conversationLog[0]?.status).toBe("complete"));
  await until(() => expect(reader.$snapshot.get().status).toBe("ready"));
  await attach("b.txt");
  await reader.send({ text: "In French", replacesTurnId: turnId });
  expect(await sentFiles()).toEqual(["a.txt"]);
  expect(namesOf(reader.$draftAttachments.get())).toEqual(["b.txt"]);
});

it("clears on acceptance only the files that were sent", async () => {
  const { reader, line, attach } = await start({ clearDraftOn: "accepted" });
  await attach("a.txt");
  line.next.push((pass) => attach("b.txt").then(pass));
  const sending = reader.sendDraft();
  expect([namesOf(reader.$draftAttachments.get()), reader.$canSend.get()]).toEqual([["a.txt"], false]);
  await sending;
  expect(namesOf(reader.$draftAttachments.get())).toEqual(["b.txt"]);
});

it("notices that an upload went with the conversation, and can upload it again", async () => {
  const { reader, files, attach, states, sentFiles } = await start();
  await attach("a.txt");
  await reader.delete();
  await states("failed");
  files.retry(files.$uploads.get()[0].key);
  await states("ready");
  await reader.sendDraft();
  expect(await sentFiles()).toEqual(["a.txt"]);
});

it("drops every file, finished or not, at a sign-out", async () => {
  const { reader, files, attach, uploads, states } = await start();
  await attach("a.txt");
  uploads.holding = true;
  files.add([file("b.txt")]);
  reader.release({ forget: true });
  await states();
  expect(reader.$draftAttachments.get()).toEqual([]);
});

it("reads a file from memory until the last holder lets go, and keeps it in the draft", async () => {
  const { reader, files, attach, line } = await start();
  await attach("a.txt");
  const [attachment] = reader.$draftAttachments.get();
  const downloads = () => line.calls.filter((call) => call.endsWith(attachment.attachmentId)).length;
  const other = retainAttachments(reader);
  files.release();
  await other.read(attachment);
  expect(downloads()).toBe(0);
  other.release();
  expect(await (await retainAttachments(reader).read(attachment)).text()).toBe("a.txt");
  expect(downloads()).toBe(1);
  expect(reader.$draftAttachments.get()).toEqual([attachment]);
});
