// Between Node's requests and responses and the web's.
import type { IncomingMessage } from "node:http";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import type { ReadableStream } from "node:stream/web";
import type express from "express";
import { BASE_URL, headersOf } from "../node/incoming.js";

/** The web's `Request` refuses this one method. */
export function isConvertible(req: IncomingMessage): boolean {
  return req.method !== "TRACE";
}

export function toRequest(req: express.Request, res: express.Response): Request {
  const query = /\?.*/.exec(req.url)?.[0] ?? "";
  const gone = new AbortController();
  res.once("close", () => res.writableEnded || gone.abort());
  const init = {
    method: req.method,
    headers: headersOf(req),
    body: bodyOf(req),
    duplex: "half",
    signal: gone.signal,
  };
  return new Request(BASE_URL + req.path + query, init as RequestInit);
}

function bodyOf(req: express.Request): AsyncIterable<Uint8Array> | Uint8Array | string | undefined {
  if (req.method === "GET" || req.method === "HEAD") return undefined;
  if (!req.readableEnded) return req.iterator({ destroyOnReturn: false });
  // One of the application's body parsers has read it already.
  const body: unknown = req.body;
  if (req.headers["content-length"] === "0") return undefined;
  return typeof body === "string" || body instanceof Uint8Array ? body : JSON.stringify(body);
}

export async function sendResponse(
  response: Response,
  req: express.Request,
  res: express.Response,
): Promise<void> {
  res.status(response.status);
  for (const [name, value] of response.headers) {
    if (name === "vary") res.vary(value);
    else res.setHeader(name, value);
  }
  if (response.headers.get("content-type") !== "text/event-stream") {
    res.end(new Uint8Array(await response.arrayBuffer()));
    // A browser reads a refusal only once it has got rid of its body.
    req.removeAllListeners("readable").resume();
    return;
  }
  // A stream that ends for a shutdown must not leave its connection open.
  res.setHeader("connection", "close");
  // It fails only where the reader has gone or was dropped, and then both ends are closed.
  await pipeline(Readable.fromWeb(response.body as ReadableStream), res).catch(() => {});
}
