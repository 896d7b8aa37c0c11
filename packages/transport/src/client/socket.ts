import { toBase64Url } from "../protocol/base64url.js";
import { BEARER_PREFIX, SUBPROTOCOL } from "../protocol/frames.js";
import type { Site } from "./http.js";
import type { SocketLike } from "./options.js";
import { connectionLost, receive, type Wire, type WireListener } from "./wire.js";

/** A proxy can swallow an upgrade without refusing it. */
const FIRST_FRAME_MS = 4000;

/** Null where there is no WebSocket, or the page may not open this one. */
export function openSocket(site: Site, token: string | undefined, listener: WireListener): Wire | null {
  const socket = createSocket(site, token);
  if (!socket) return null;
  const stopWaiting = site.page.after(FIRST_FRAME_MS, end);
  let unsent: string[] | null = [];
  let closed = false;

  function close(): void {
    closed = true;
    stopWaiting();
    socket?.close();
  }

  function end(): void {
    if (closed) return;
    close();
    listener.ended(connectionLost);
  }

  socket.addEventListener("error", end);
  socket.addEventListener("close", end);
  socket.addEventListener("open", () => {
    for (const text of unsent ?? []) socket.send(text);
    unsent = null;
  });
  socket.addEventListener("message", ({ data }) => {
    stopWaiting();
    if (!closed) receive(String(data), listener);
  });
  return {
    close,
    send: (frame) => (unsent ? unsent.push(JSON.stringify(frame)) : socket.send(JSON.stringify(frame))),
  };
}

function createSocket({ endpoint, options }: Site, token: string | undefined): SocketLike | null {
  try {
    const bearer = token === undefined ? [] : [BEARER_PREFIX + toBase64Url(token)];
    return new (options.WebSocket ?? WebSocket)(`${endpoint.replace(/^http/, "ws")}/events`, [
      SUBPROTOCOL,
      ...bearer,
    ]);
  } catch {
    return null;
  }
}
