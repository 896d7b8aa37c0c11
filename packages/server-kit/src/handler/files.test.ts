import express from "express";
import { expect, it } from "vitest";
import { anonymousVisitors } from "../server.js";
import { bytesOf, png, watchedStore } from "../test/files.js";
import { as, startSite } from "../test/site.js";

const FILES = "/conversations/chat/attachments";
const BYTES = { "content-type": "application/octet-stream" };

async function start({ runtimeOptions = {}, ...options } = {}) {
  const store = watchedStore();
  const site = await startSite({ ...options, runtimeOptions: { attachments: store, ...runtimeOptions } });
  const upload = (name, bytes, who = as("ada")) =>
    site.ask(`POST ${FILES}?fileName=${encodeURIComponent(name)}`, bytes, { ...who, ...BYTES });
  const download = ({ attachmentId }, headers = as("ada")) =>
    fetch(`${site.endpoint}${FILES}/${attachmentId}`, { headers });
  return { ...site, store, upload, download };
}

it("gives a file back byte for byte, behind the application's body parsers", async () => {
  const { upload, download } = await start({ middleware: [express.json(), express.text()] });
  const { status, body } = await upload("photo.png", png);
  expect([status, body.mediaType, body.size]).toEqual([201, "image/png", png.length]);
  expect(new Uint8Array(await (await download(body)).arrayBuffer())).toEqual(png);
});

it("serves a page only as sandboxed text to be saved", async () => {
  const { upload, download } = await start();
  const { body } = await upload(`Zoë's "page".html`, bytesOf("<script>alert(1)</script>"));
  expect(Object.fromEntries((await download(body)).headers)).toMatchObject({
    "content-type": "text/plain; charset=utf-8",
    "content-disposition": "attachment; filename*=UTF-8''Zo%C3%AB%27s%20%22page%22.html",
    "content-security-policy": "sandbox; default-src 'none'",
    "x-content-type-options": "nosniff",
    "cache-control": "no-store",
  });
});

it("gives a file only to someone who may read its conversation", async () => {
  const denied = new Set();
  const authorize = ({ operation }) => !denied.has(operation);
  const { upload, download } = await start({ runtimeOptions: { authorize } });
  const { body } = await upload("photo.png", png);
  expect((await download(body, {})).status).toBe(401);
  expect((await download(body, as("bo"))).status).toBe(404);
  denied.add("upload");
  expect((await upload("photo.png", png)).status).toBe(403);
  expect((await download(body)).status).toBe(200);
  denied.add("read");
  expect((await download(body)).status).toBe(403);
});

it("refuses a file over the limit that it tells pages, with or without a declared length", async () => {
  const { ask, upload, endpoint, store } = await start({
    runtimeOptions: { limits: { attachmentBytes: 2e6 } },
  });
  const { maxBytes } = (await ask("GET /conversations/chat")).body.capabilities.attachments;
  const long = bytesOf("x".repeat(maxBytes + 1));
  expect((await upload("long.txt", long)).body.detail).toContain('"long.txt" is over the limit of 2 MB');
  const init = { method: "POST", headers: { ...as("ada"), ...BYTES }, duplex: "half" };
  const streamed = await fetch(`${endpoint}${FILES}?fileName=a.txt`, {
    ...init,
    body: new Blob([long]).stream(),
  });
  expect([streamed.status, store.ids.size]).toEqual([413, 0]);
  expect((await upload("fits.txt", long.subarray(1))).status).toBe(201);
});

it("names what an upload lacks", async () => {
  const { ask } = await start();
  expect((await ask(`POST ${FILES}?fileName=a.txt`, "{}")).body.detail).toContain("application/octet-stream");
  expect((await ask(`POST ${FILES}`, png, { ...as("ada"), ...BYTES })).body.detail).toContain("fileName");
  const bare = await start({ runtimeOptions: { attachments: undefined } });
  expect((await bare.upload("photo.png", png)).body.detail).toContain('the option "attachments"');
});

it("bounds what each visitor and all visitors store, until they delete some", async () => {
  const limits = { visitorFileBytes: 20_000, allVisitorsFileBytes: 30_000 };
  const { ask, upload } = await start({ authenticate: anonymousVisitors(), limits });
  const visitor = async () => ({ authorization: `Bearer ${(await ask("POST /visitors")).body.token}` });
  const [first, second] = [await visitor(), await visitor()];
  const store = async (who) =>
    (await upload("a.txt", bytesOf("x".repeat(10_000)), who)).body.detail ?? "stored";
  const outcomes = await Promise.all([store(first), store(first), store(first)]);
  expect(outcomes.sort()).toEqual([expect.stringContaining("Your files have filled"), "stored", "stored"]);
  expect([await store(second), await store(second)]).toEqual(["stored", expect.stringContaining("no room")]);
  await ask("DELETE /conversations/chat", undefined, first);
  expect([await store(second), await store(first)]).toEqual(["stored", "stored"]);
});

it("slows someone who uploads too quickly", async () => {
  const { upload } = await start({ limits: { uploadsPerMinute: 1 } });
  await upload("photo.png", png);
  expect((await upload("photo.png", png)).status).toBe(429);
  expect((await upload("photo.png", png, as("bo"))).status).toBe(201);
});
