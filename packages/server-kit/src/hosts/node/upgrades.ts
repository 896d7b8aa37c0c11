import { STATUS_CODES, type IncomingMessage } from "node:http";
import type { Server } from "node:net";
import type { Duplex } from "node:stream";
import { WebSocketServer, type WebSocket } from "ws";
import { SUBPROTOCOL } from "../../../../transport/src/protocol/frames.js";
import type { Problem } from "../../../../transport/src/protocol/problem.js";
import { subprotocolsOf } from "../../handler/bearer.js";
import { MAX_FRAME_BYTES } from "../../handler/client-frames.js";
import type { HostedHandler } from "../../handler/create-handler.js";
import { logToConsole } from "../../runtime/environment.js";
import { refusal, safeError } from "../../runtime/refusal.js";
import { BASE_URL, headersOf } from "./incoming.js";

/** A peer that has not answered a close by then is not going to. */
const CLOSE_GRACE_MS = 1000;

export interface UpgradeOptions {
  /** Where the routes are. Without it, any path that ends in /events is taken. */
  path?: string;
  /** Hears of each accepted upgrade, with the request that `authenticate` will get for it. */
  onAccepted?: (request: Request, upgrade: IncomingMessage) => void;
}

/** The paths attached to each server; undefined stands for any. */
const attached = new WeakMap<Server, Set<string | undefined>>();

/** Returns the function that stops accepting them. */
export function acceptUpgrades(
  server: Server,
  handler: HostedHandler,
  { path, onAccepted }: UpgradeOptions,
): () => void {
  const paths = claim(server, path);
  const sockets = new WebSocketServer({
    noServer: true,
    clientTracking: false,
    maxPayload: MAX_FRAME_BYTES,
    handleProtocols: () => SUBPROTOCOL,
  });

  function isOurs({ url = "", headers }: IncomingMessage): boolean {
    const [pathname = ""] = url.split("?");
    const here =
      path === undefined ? pathname.endsWith("/events") : pathname === `${path.replace(/\/$/, "")}/events`;
    return here && subprotocolsOf(headers["sec-websocket-protocol"]).includes(SUBPROTOCOL);
  }

  function onUpgrade(req: IncomingMessage, socket: Duplex, head: Buffer): void {
    if (!isOurs(req)) {
      const detail = `Open the socket at the endpoint's /events, with the subprotocol ${SUBPROTOCOL}.`;
      if (server.listenerCount("upgrade") === 1) refuse(socket, refusal("invalid_request", detail).problem);
      return;
    }
    try {
      const request = handler.checkUpgrade(new Request(`${BASE_URL}/events`, { headers: headersOf(req) }));
      onAccepted?.(request, req);
      sockets.handleUpgrade(req, socket, head, (accepted) => connect(handler, request, accepted));
    } catch (error) {
      refuse(socket, safeError(error, logToConsole).problem);
    }
  }

  server.on("upgrade", onUpgrade);
  return () => {
    server.off("upgrade", onUpgrade);
    paths.delete(path);
  };
}

function claim(server: Server, path: string | undefined): Set<string | undefined> {
  if (typeof server?.address !== "function") {
    throw new TypeError(
      "attach needs the HTTP server, not the app: attach(app.listen(3000)), or in Fastify attach(app.server).",
    );
  }
  const paths = attached.get(server) ?? new Set();
  if (paths.size > 0 && (path === undefined || paths.has(undefined) || paths.has(path))) {
    throw new TypeError(
      "This server has an assistant already. Give each its own: attach(server, { path }), or a basePath.",
    );
  }
  attached.set(server, paths.add(path));
  return paths;
}

function connect(handler: HostedHandler, request: Request, socket: WebSocket): void {
  const channel = handler.open(request, {
    send: (text) => socket.send(text),
    bufferedBytes: () => socket.bufferedAmount,
    close({ discard }) {
      if (discard) return socket.terminate();
      socket.close();
      setTimeout(() => socket.terminate(), CLOSE_GRACE_MS).unref();
    },
  });
  socket.on("message", (data: Buffer) => channel.receive(data.toString()));
  socket.on("error", () => channel.close());
  socket.on("close", () => channel.close());
}

function refuse(socket: Duplex, problem: Problem): void {
  const { status = 500 } = problem;
  const body = JSON.stringify(problem);
  const head = [
    `HTTP/1.1 ${status} ${STATUS_CODES[status]}`,
    "Connection: close",
    "Content-Type: application/problem+json",
    `Content-Length: ${Buffer.byteLength(body)}`,
  ];
  socket.on("error", () => socket.destroy());
  socket.end(`${head.join("\r\n")}\r\n\r\n${body}`, () => socket.destroy());
}
