import { describe, expect, it } from "vitest";
import { bytesOf, notes, paper, photo, png, watchedStore } from "../../test/files.js";
import { ada, bo, manualClock, testRuntime } from "../../test/fixtures.js";
import { until } from "../../test/site.js";

const DAY_MS = 24 * 60 * 60_000;

async function start(options = {}) {
  const store = watchedStore();
  const parts = testRuntime({ attachments: store, ...options });
  const chat = await parts.open();
  const send = (messageId, files, more = {}) =>
    chat.send({ messageId, text: "", attachmentIds: files.map((file) => file.attachmentId), ...more });
  return { ...parts, store, chat, send };
}

const refused = (code: string) => ({ code });

describe("a message with files", () => {
  it("needs no text, is named after its file, and gives the engine the bytes", async () => {
    const { chat, send, engine } = await start();
    const file = await chat.upload(photo);
    await send("m1", [file]);
    const { history, readAttachment } = (await engine.next()).request;
    expect(history[0].messages[0].attachments).toEqual([file]);
    expect(await readAttachment(file)).toEqual(png);
    expect((await chat.read()).title).toBe("photo.png");
  });

  it("is one message when sent again, and a conflict with other files", async () => {
    const { chat, send } = await start();
    const [one, other] = [await chat.upload(photo), await chat.upload(notes)];
    expect(await send("m1", [one])).toEqual(await send("m1", [one]));
    await expect(send("m1", [other])).rejects.toMatchObject(refused("message_conflict"));
  });

  it("holds at most ten, each once, and only this conversation's", async () => {
    const { chat, send, open } = await start();
    const files = await Promise.all(Array.from({ length: 11 }, () => chat.upload(notes)));
    await expect(send("m1", files)).rejects.toThrow("at most 10 files");
    await expect(send("m1", [files[0], files[0]])).rejects.toThrow("each once");
    const foreign = await (await open("other")).upload(notes);
    await expect(send("m1", [foreign])).rejects.toMatchObject(refused("attachment_not_found"));
    expect((await send("m1", files.slice(1))).status).toBe("accepted");
  });

  it("keeps them when it is answered again, and from being removed", async () => {
    const { chat, send, answerAtOnce } = await start();
    answerAtOnce();
    const file = await chat.upload(paper);
    const { turnId } = await chat.wait(await send("m1", [file]));
    const again = await chat.wait(await chat.regenerate({ turnId, messageId: "m2" }));
    expect(again.messages[0].attachments).toEqual([file]);
    await expect(chat.removeAttachment(file)).rejects.toMatchObject(refused("attachment_in_use"));
  });

  it("shows them to others in a shared conversation only once it is sent", async () => {
    const { chat, send, open } = await start({ scope: () => "team" });
    const file = await chat.upload(notes);
    const others = await open("chat", bo);
    await expect(others.download(file)).rejects.toMatchObject(refused("attachment_not_found"));
    await others.removeAttachment(file);
    await send("m1", [file]);
    expect((await others.download(file)).bytes).toEqual(notes.bytes);
  });
});

describe("an upload", () => {
  const utf16 = new Uint8Array(Buffer.from("name\tcity\r\n", "utf16le"));

  it.each([
    ["a PNG named as a JPEG", "scan.JPG", "image/jpeg", png, "image/png"],
    ["a CSV file as Windows labels it", "sales.csv", "application/vnd.ms-excel", notes.bytes, "text/plain"],
    ["TypeScript labelled as video", "main.ts", "video/mp2t", notes.bytes, "text/plain"],
    ["a page", "page.html", "text/html", bytesOf("<script></script>"), "text/plain"],
    ["text that begins like an image", "a.md", "", bytesOf("GIF89a is a format"), "text/plain"],
  ])("knows %s", async (_, fileName, mediaType, bytes, found) => {
    const { chat } = await start();
    expect((await chat.upload({ fileName, mediaType, bytes })).mediaType).toBe(found);
  });

  it.each([
    ["sheet.xlsx", bytesOf("PK\x03\x04"), "file_unsupported"],
    ["logo.svg", bytesOf("<svg/>"), "file_unsupported"],
    ["fake.png", bytesOf("<html>"), "file_damaged"],
    ["empty.txt", new Uint8Array(), "file_empty"],
    ["long.txt", bytesOf("x".repeat(101)), "file_too_large"],
    ["ansi.csv", Uint8Array.of(0x4d, 0xfc, 0x6c), "file_not_utf8"],
    ["unicode.txt", Uint8Array.of(0xff, 0xfe, ...utf16), "file_not_utf8"],
    ["unmarked.txt", utf16, "file_not_utf8"],
  ])("refuses %s by name", async (fileName, bytes, code) => {
    const { chat, store } = await start({ limits: { attachmentBytes: 100 } });
    const message = expect.stringContaining(fileName);
    await expect(chat.upload({ fileName, bytes })).rejects.toMatchObject({ code, message });
    expect(store.ids.size).toBe(0);
  });

  it("is refused if the model's types leave it out, whatever it is called", async () => {
    const { chat } = await start({ attachmentTypes: ["image"] });
    for (const file of [notes, paper, { ...paper, fileName: "paper.png" }])
      await expect(chat.upload(file)).rejects.toMatchObject(refused("file_unsupported"));
  });

  it("loses the folders and invisible characters of its name", async () => {
    const { chat } = await start();
    expect((await chat.upload({ ...notes, fileName: "..\\a/b\u202e\r\n.txt" })).fileName).toBe("b.txt");
  });

  it("expires after a day unless a message holds it, even a queued one", async () => {
    const clock = manualClock();
    const { chat, send, store, engine } = await start({ clock, limits: { turnTimeoutMs: Infinity } });
    const [sent, queued, unsent] = [
      await chat.upload(notes),
      await chat.upload(notes),
      await chat.upload(notes),
    ];
    await send("m1", [sent]);
    await engine.next();
    await send("m2", [queued]);
    clock.advance(DAY_MS);
    await until(() => expect([...store.ids]).toEqual([sent.attachmentId, queued.attachmentId]));
    await expect(send("m3", [unsent])).rejects.toMatchObject(refused("attachment_not_found"));

    await chat.withdraw({ messageId: "m2" });
    await until(() => {
      clock.advance(DAY_MS);
      expect([...store.ids]).toEqual([sent.attachmentId]);
    });
  });

  it("goes with its conversation, after a restart if the disk was away", async () => {
    const { chat, send, store, storage, open, logged } = await start();
    const other = await open("other");
    await other.upload(notes);
    await send("m1", [await chat.upload(photo)]);
    await chat.upload(paper);
    await chat.delete();
    expect(store.ids.size).toBe(1);

    store.stuck = true;
    await other.delete();
    expect(logged.map(({ code }) => code)).toContain("erase_failed");
    store.stuck = false;
    testRuntime({ storage, attachments: store });
    await until(() => expect(store.ids.size).toBe(0));
  });
});

describe("an application's resolver", () => {
  it("is asked with the context at the send and at each read, and not for a repeated send", async () => {
    const asked = [];
    let allowed = true;
    const resolve = ({ attachmentId, context, conversationId }) => {
      asked.push([attachmentId, context, conversationId]);
      return allowed && attachmentId === "invoice" ? paper : null;
    };
    const { chat, send, engine } = await start({ attachments: { resolve } });
    const file = { attachmentId: "invoice", fileName: "paper.pdf", mediaType: "application/pdf", size: 15 };
    await send("m1", [file]);
    await send("m1", [file]);
    expect(asked).toEqual([["invoice", ada, "chat"]]);
    const { conversationLog, capabilities } = await chat.read();
    expect(conversationLog[0].messages[0].attachments).toEqual([file]);
    expect(capabilities.attachments).toBeUndefined();
    await expect(send("m2", [{ attachmentId: "secret" }])).rejects.toMatchObject(
      refused("attachment_not_found"),
    );

    const { readAttachment } = (await engine.next()).request;
    expect(await readAttachment(file)).toEqual(paper.bytes);
    allowed = false;
    expect(await readAttachment(file)).toBeNull();
    await expect(chat.download(file)).rejects.toMatchObject(refused("attachment_not_found"));
  });
});
