import { IncomingMessage, ServerResponse } from "node:http";
import express from "express";

/**
 * Runs Express middleware on an upgrade, and resolves to null if that answers instead of going on.
 * Each run gets a new request, since a session that was loaded once would never notice a logout.
 */
export function createMiddlewareRunner(
  middleware: express.RequestHandler[],
): (upgrade: IncomingMessage, headers: Headers) => Promise<express.Request | null> {
  const app = express();
  for (const step of middleware) app.use(step);
  return (upgrade, headers) =>
    new Promise((resolve, reject) => {
      const req = Object.assign(new IncomingMessage(upgrade.socket), {
        method: "GET",
        url: upgrade.url,
        headers: Object.fromEntries(headers),
      }) as express.Request;
      const res = Object.assign(new ServerResponse(req), { end: () => resolve(null) });
      app(req, res as unknown as express.Response, (error) =>
        error ? reject(error as Error) : resolve(req),
      );
    });
}
