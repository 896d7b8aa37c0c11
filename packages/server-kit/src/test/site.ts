import { once } from "node:events";
import express from "express";
import { onTestFinished, vi } from "vitest";
import { WebSocket } from "ws";
import type { RuntimeOptions } from "../runtime.js";
import { createAssistantServer, type ServerOptions } from "../server.js";
import { testRuntime } from "./fixtures.js";

interface SiteOptions extends Partial<ServerOptions> {
  runtimeOptions?: Partial<RuntimeOptions>;
  middleware?: express.RequestHandler[];
  sockets?: boolean;
}

/** The token "key-ada" signs in as ada. */
export function byBearer(req: express.Request) {
  const actor = /^Bearer key-(.+)/.exec(req.get("authorization") ?? "")?.[1];
  return actor ? { actor } : null;
}

export const as = (actor: string) => ({ authorization: `Bearer key-${actor}` });
export const until = (check) => vi.waitFor(check, { timeout: 15_000, interval: 5 });

/** A real Express server on loopback, which is closed when the test ends. */
export async function startSite({
  runtimeOptions,
  middleware = [],
  sockets = true,
  ...options
}: SiteOptions = {}) {
  const parts = testRuntime(runtimeOptions);
  const assistant = createAssistantServer({ runtime: parts.runtime, authenticate: byBearer, ...options });
  const app = express().use("/assistant", ...middleware, assistant.router);
  const server = app.listen(0, "127.0.0.1");
  const upgrades = [];
  if (sockets) {
    assistant.attach(server, { middleware });
    server.on("upgrade", (req) => upgrades.push(req));
  }
  await once(server, "listening");
  onTestFinished(async () => {
    await assistant.close();
    server.closeAllConnections();
    server.close();
  });
  const origin = `http://127.0.0.1:${server.address().port}`;
  const endpoint = `${origin}/assistant`;

  /** `route` is a method and a path. A body that is no string or bytes goes as JSON. */
  async function ask(route: string, body?, headers: Record<string, string> = as("ada")) {
    const [method, path] = route.split(" ");
    const response = await fetch(endpoint + path, {
      method,
      headers: { ...(body !== undefined && { "content-type": "application/json" }), ...headers },
      body: typeof body === "string" || body instanceof Uint8Array ? body : JSON.stringify(body),
    });
    const text = await response.text();
    return { status: response.status, headers: response.headers, body: text && JSON.parse(text) };
  }

  async function openSocket(headers: Record<string, string> = as("ada"), protocols = ["assistant.v1"]) {
    const socket = new WebSocket(`${endpoint.replace("http", "ws")}/events`, protocols, { headers });
    const frames = [];
    socket.on("message", (data) => frames.push(JSON.parse(String(data))));
    onTestFinished(() => socket.terminate());
    await once(socket, "open");
    const send = (frame) => socket.send(JSON.stringify(frame));
    return {
      socket,
      send,
      ...following(frames),
      subscribe: (more = {}) => send({ ...SUBSCRIPTION, ...more }),
    };
  }

  async function openStream(headers: Record<string, string> = as("ada"), more = {}) {
    const response = await fetch(`${endpoint}/events`, {
      method: "POST",
      headers: { "content-type": "application/json", ...headers },
      body: JSON.stringify({ subscriptions: [{ ...SUBSCRIPTION, ...more }] }),
    });
    const frames = [];
    async function read() {
      let rest = "";
      for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
        const blocks = (rest + text).split("\n\n");
        rest = blocks.pop();
        frames.push(...blocks.map((block) => JSON.parse(block.slice("data: ".length))));
      }
    }
    return { response, ...following(frames), read: () => read().catch(() => {}) };
  }

  return { ...parts, assistant, app, server, upgrades, origin, endpoint, ask, openSocket, openStream };
}

const SUBSCRIPTION = { type: "subscribe", id: "1", conversationId: "chat" };

function following(frames) {
  const first = (matches) =>
    until(() => frames.find(matches) ?? Promise.reject(new Error(JSON.stringify(frames))));
  return {
    frames,
    events: () => frames.filter(({ type }) => type === "event").map(({ event }) => event),
    confirmed: () => first(({ type, cursors }) => type === "heartbeat" && cursors.length > 0),
    closed: async () => (await first(({ type }) => type === "closed")).problem,
  };
}
