import express from "express";
import session from "express-session";
import { describe, expect, it } from "vitest";
import { anonymousVisitors } from "../server.js";
import { manualClock, textsOf } from "../test/fixtures.js";
import { as, byBearer, startSite } from "../test/site.js";

const SEND = "POST /conversations/chat/messages";
const secret = { messageId: "m1", text: "Secret" };
const FOREIGN = "https://other.example";

async function withSessions(options) {
  const sessions = session({ secret: "test", resave: false, saveUninitialized: false });
  const authenticate = (req) => (req.session.actor ? { actor: req.session.actor } : null);
  const site = await startSite({ ...options, authenticate, middleware: [sessions, express.urlencoded()] });
  site.app.post("/in/:actor", sessions, (req, res) => ((req.session.actor = req.params.actor), res.end()));
  site.app.post("/out", sessions, (req, res) => req.session.destroy(() => res.end()));
  return {
    ...site,
    forged: { cookie: "connect.sid=s%3Aforged.signature" },
    async signIn(actor) {
      const response = await fetch(`${site.origin}/in/${actor}`, { method: "POST" });
      return { cookie: response.headers.get("set-cookie").split(";")[0] };
    },
    signOut: (headers) => fetch(`${site.origin}/out`, { method: "POST", headers }),
  };
}

async function withTokens(options) {
  const revoked = new Set();
  const authenticate = (req) => (revoked.has(req.get("authorization")) ? null : byBearer(req));
  const site = await startSite({ ...options, authenticate });
  const signOut = ({ authorization }) => revoked.add(authorization);
  return { ...site, forged: { authorization: "Bearer forged" }, signIn: async (actor) => as(actor), signOut };
}

describe.each([
  ["express-session", withSessions],
  ["bearer tokens", withTokens],
])("with %s", (_, start) => {
  it("another actor's ids name nothing of theirs, on any route or socket", async () => {
    const { ask, signIn, openSocket } = await start({});
    const [ada, bo] = [await signIn("ada"), await signIn("bo")];
    const socket = await openSocket(bo);
    socket.subscribe();
    await socket.confirmed();
    const { turnId } = (await ask(SEND, secret, ada)).body;

    expect((await ask("GET /conversations/chat", undefined, bo)).body.conversationLog).toEqual([]);
    expect((await ask("GET /conversations", undefined, bo)).body.conversations).toEqual([]);
    expect((await ask(`GET /conversations/chat?beforeTurnId=${turnId}`, undefined, bo)).status).toBe(404);
    expect((await ask(`${SEND}/m1/inspect`, {}, bo)).body).toEqual({ status: "absent" });
    expect((await ask("POST /conversations/chat/cancel", { turnId }, bo)).status).toBe(404);
    await ask("DELETE /conversations/chat/messages/m1", undefined, bo);
    await ask("DELETE /conversations/chat", undefined, bo);

    expect((await ask("GET /conversations/chat", undefined, ada)).body).toMatchObject({
      status: "working",
      title: "Secret",
    });
    await expect.poll(() => socket.events().at(-1).snapshot.generation).toBe(1);
    expect(JSON.stringify(socket.frames)).not.toContain("Secret");
  });

  it("a forged credential gets nothing", async () => {
    const { ask, forged, openSocket, openStream } = await start({});
    expect((await ask(SEND, secret, forged)).body.code).toBe("unauthenticated");
    expect((await ask("GET /bootstrap", undefined, forged)).body).toEqual({
      protocolVersion: 1,
      actorKey: null,
      visitors: false,
    });
    expect((await ask("POST /visitors", undefined, forged)).body.code).toBe("visitors_not_admitted");
    expect((await openStream(forged)).response.status).toBe(401);
    const socket = await openSocket(forged);
    socket.subscribe();
    expect((await socket.closed()).code).toBe("unauthenticated");
    expect(socket.events()).toEqual([]);
  });

  it("a message written as one actor is refused when another is signed in", async () => {
    const { ask, signIn, openSocket } = await start({});
    const bo = await signIn("bo");
    expect((await ask(SEND, secret, { ...bo, "assistant-actor": "ada" })).body.code).toBe("actor_changed");
    const socket = await openSocket(bo);
    socket.subscribe({ actorKey: "ada" });
    expect((await socket.closed()).code).toBe("actor_changed");
  });

  it("a foreign origin is refused, readably and without credentials", async () => {
    const { ask, signIn, openSocket } = await start({ allowOrigins: ["https://shop.example/"] });
    const ada = await signIn("ada");
    for (const route of ["GET /conversations/chat", "OPTIONS /conversations/chat/messages"]) {
      const { status, body, headers } = await ask(route, undefined, { ...ada, origin: FOREIGN });
      expect([status, body.code]).toEqual([403, "origin_not_allowed"]);
      expect(body.detail).toContain(FOREIGN);
      expect(headers.get("access-control-allow-origin")).toBe(FOREIGN);
      expect(headers.has("access-control-allow-credentials")).toBe(false);
    }
    await expect(openSocket({ ...ada, origin: FOREIGN })).rejects.toThrow("403");
    const allowed = await ask(SEND, secret, { ...ada, origin: "https://shop.example" });
    expect([allowed.status, allowed.headers.get("access-control-allow-credentials")]).toEqual([202, "true"]);
  });

  it("a cross-site form post changes nothing", async () => {
    const { ask, signIn, origin } = await start({});
    const ada = await signIn("ada");
    await ask(SEND, secret, { ...ada, origin });
    const form = { ...ada, "content-type": "application/x-www-form-urlencoded" };
    const asText = { ...ada, "content-type": "text/plain" };
    const statuses = [
      await ask("POST /conversations/chat/cancel", "", { ...form, origin: FOREIGN }),
      await ask("POST /conversations/chat/cancel", "", { ...form, origin: "null" }),
      await ask("POST /conversations/chat/cancel", "", { ...form, origin, "sec-fetch-site": "cross-site" }),
      await ask(SEND, "messageId=m2&text=Forged", form),
      await ask(SEND, '{"messageId":"m2","text":"Forged"}', asText),
    ].map(({ status }) => status);
    expect(statuses).toEqual([403, 403, 403, 415, 415]);
    expect((await ask("GET /conversations/chat", undefined, ada)).body).toMatchObject({
      status: "working",
      queue: [],
    });
  });

  it("a logout ends a socket's subscription, and a stream, within a minute", async () => {
    const clock = manualClock();
    const { signIn, signOut, openSocket, openStream, open } = await start({ runtimeOptions: { clock } });
    const ada = await signIn("ada");
    const [socket, stream] = [await openSocket(ada), await openStream(ada)];
    const streamEnded = stream.read();
    socket.subscribe();
    await Promise.all([socket.confirmed(), stream.confirmed()]);
    await signOut(ada);
    clock.advance(60_000);
    expect((await socket.closed()).code).toBe("unauthenticated");
    await streamEnded;
    await (await open()).send(secret);
    expect((await openStream(ada)).response.status).toBe(401);
    expect(JSON.stringify([socket.frames, stream.frames])).not.toContain("Secret");
  });
});

it("takes a socket's token from its subprotocol, and does not send it back", async () => {
  const { openSocket } = await startSite();
  const socket = await openSocket({}, [
    "assistant.v1",
    `bearer.${Buffer.from("key-ada").toString("base64url")}`,
  ]);
  socket.subscribe({ actorKey: "ada" });
  await socket.confirmed();
  expect(socket.socket.protocol).toBe("assistant.v1");
});

it("gives authenticate the placement, and asks authorize about each operation", async () => {
  const { ask } = await startSite({
    authenticate: (_, { workspace, surface }) =>
      workspace === "ours" ? { actor: "ada", workspace, surface } : null,
    runtimeOptions: {
      authorize: ({ context, operation }) => operation === "read" || context.surface === "admin",
    },
  });
  expect((await ask("GET /conversations/chat?workspace=theirs")).status).toBe(401);
  expect((await ask("GET /conversations/chat?workspace=ours")).status).toBe(200);
  expect((await ask(`${SEND}?workspace=ours`, secret)).status).toBe(403);
  expect((await ask(`${SEND}?workspace=ours&surface=admin`, secret)).status).toBe(202);
});

describe("anonymous visitors", () => {
  const visit = async ({ ask }) => ({
    authorization: `Bearer ${(await ask("POST /visitors", undefined, {})).body.token}`,
  });

  it("each have their own conversations, which outlive a restart", async () => {
    const before = await startSite({ authenticate: anonymousVisitors() });
    const [one, other] = [await visit(before), await visit(before)];
    await before.ask(SEND, secret, one);
    await before.runtime.close();
    const { ask } = await startSite({
      authenticate: anonymousVisitors(),
      runtimeOptions: { storage: before.storage },
    });
    expect(textsOf((await ask("GET /conversations/chat", undefined, one)).body)).toEqual(["Secret"]);
    expect(textsOf((await ask("GET /conversations/chat", undefined, other)).body)).toEqual([]);
  });

  it("cannot use another's id with their own signature, or another server's token", async () => {
    const site = await startSite({ authenticate: anonymousVisitors() });
    const [one, other] = [await visit(site), await visit(site)];
    const spliced = {
      authorization: `${one.authorization.split(".")[0]}.${other.authorization.split(".")[1]}`,
    };
    const foreign = await visit(await startSite({ authenticate: anonymousVisitors() }));
    for (const headers of [spliced, foreign, {}])
      expect((await site.ask(SEND, secret, headers)).status).toBe(401);
  });

  it("come after those who sign in", async () => {
    const site = await startSite({ authenticate: anonymousVisitors({ signedIn: byBearer }) });
    expect((await site.ask("GET /bootstrap")).body).toMatchObject({ actorKey: "ada", visitors: true });
    expect((await site.ask("GET /bootstrap", undefined, await visit(site))).body.actorKey).toMatch(
      /^visitor:/,
    );
  });

  it("are the only actors that any origin may serve", async () => {
    const { ask } = await startSite({ authenticate: anonymousVisitors(), allowOrigins: ["*"] });
    expect((await ask("POST /visitors", undefined, { origin: FOREIGN })).status).toBe(200);
    await expect(startSite({ allowOrigins: ["*"] })).rejects.toThrow("List the origins");
    await expect(startSite({ allowOrigins: ["localhost:3000"] })).rejects.toThrow("is not an origin");
  });
});
