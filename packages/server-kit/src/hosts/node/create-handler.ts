import type { Server } from "node:net";
import { createHostedHandler, type AssistantHandler } from "../../handler/create-handler.js";
import { basePathOf, type HandlerOptions } from "../../handler/options.js";
import { scriptResponse } from "./script.js";
import { acceptUpgrades } from "./upgrades.js";

export interface NodeHandler extends Pick<AssistantHandler, "fetch" | "close"> {
  /** Accepts WebSockets on an HTTP server. Without this, pages use server-sent events. */
  attach(server: Server): void;
}

/** The portable handler, with the two things that need Node: the script's files, and upgrades. */
export function createNodeHandler(options: HandlerOptions): NodeHandler {
  const handler = createHostedHandler(options);
  const basePath = basePathOf(options);
  const detachers: (() => void)[] = [];
  return {
    async fetch(request, client) {
      const { pathname } = new URL(request.url);
      const script =
        pathname.startsWith(basePath) && (await scriptResponse(pathname.slice(basePath.length), request));
      const response = script || (await handler.fetch(request, client));
      // A stream that ends for a shutdown must not leave its connection open.
      if (response.headers.get("content-type") === "text/event-stream")
        response.headers.set("connection", "close");
      return response;
    },
    attach: (server) => void detachers.push(acceptUpgrades(server, handler, { path: basePath })),
    close() {
      for (const detach of detachers.splice(0)) detach();
      handler.close();
    },
  };
}
