import { http, ws, type RequestHandler, type WebSocketHandler } from "msw";
import type { AssistantHandler } from "../handler/create-handler.js";

export interface AssistantHandlersOptions {
  /** Where the page expects the server. Its path is the handler's `basePath`. "/assistant" unless given. */
  endpoint?: string;
}

/** Puts the real handler behind msw, for requests and the WebSocket alike. */
export function assistantHandlers(
  handler: Pick<AssistantHandler, "fetch" | "connect">,
  { endpoint = "/assistant" }: AssistantHandlersOptions = {},
): (RequestHandler | WebSocketHandler)[] {
  const page = (globalThis.location as Location | undefined)?.href;
  if (!URL.canParse(endpoint, page)) {
    throw new TypeError(
      `"${endpoint}" is not a URL. Outside a page, give a whole one, such as http://localhost/assistant.`,
    );
  }
  const base = new URL(endpoint, page).href.replace(/\/$/, "");
  const events = `${base}/events`;

  return [
    ws.link(events.replace(/^http/, "ws")).addEventListener("connection", ({ client, info }) => {
      const channel = handler.connect(upgradeRequest(events, [info.protocols ?? []].flat()), {
        send: (text) => client.send(text),
        close: () => client.close(),
        bufferedBytes: () => 0,
      });
      client.addEventListener("message", ({ data }) => channel.receive(typeof data === "string" ? data : ""));
      client.addEventListener("close", () => channel.close());
    }),
    http.all(`${base}/*`, ({ request }) => handler.fetch(request, { address: "127.0.0.1" })),
  ];
}

/** In a browser, the `Request` constructor would drop a header that begins with "sec-". */
function upgradeRequest(url: string, protocols: string[]): Request {
  const headers = new Headers({ "sec-websocket-protocol": protocols.join(", ") });
  return Object.defineProperty(new Request(url), "headers", { value: headers });
}
