import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { createServer as createReference } from "@modelcontextprotocol/server-everything/dist/server/index.js";
import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import { createRequire } from "node:module";
import type { AddressInfo } from "node:net";
import { onTestFinished } from "vitest";

export const referenceScript = createRequire(import.meta.url).resolve(
  "@modelcontextprotocol/server-everything/dist/index.js",
);

function reference() {
  const { server, cleanup } = createReference();
  onTestFinished(() => cleanup());
  return server;
}

/** Serves the reference server, or another, on loopback. Its own launcher would bind every interface. */
export async function overHttp(create = reference) {
  const sessions = new Map<string, StreamableHTTPServerTransport>();
  const http = createServer(async (request, response) => {
    if (site.instead) return site.instead(request, response);
    site.headers.push(request.headers);
    const id = request.headers["mcp-session-id"] as string | undefined;
    let transport = sessions.get(id);
    if (id && !transport) return response.writeHead(404).end();
    if (!transport) {
      transport = new StreamableHTTPServerTransport({
        sessionIdGenerator: () => crypto.randomUUID(),
        onsessioninitialized: (created) => void sessions.set(created, transport),
        onsessionclosed: (closed) => void sessions.delete(closed),
      });
      await create().connect(transport);
    }
    await transport.handleRequest(request, response);
  });
  await once(http.listen(0, "127.0.0.1"), "listening");
  const { port } = http.address() as AddressInfo;
  const site = {
    url: `http://127.0.0.1:${port}/mcp`,
    headers: [],
    sessions,
    instead: undefined as RequestListener | undefined,
    stop() {
      http.close().closeAllConnections();
      sessions.clear();
    },
    start: () => once(http.listen(port, "127.0.0.1"), "listening"),
  };
  onTestFinished(site.stop);
  return site;
}

/** For what the reference server never does. It lists 100 tools a page. */
export function listing(tools: object[], onCall = ({ name }, _extra): unknown => saying(name)) {
  return () => {
    const server = new Server(
      { name: "test", version: "1" },
      { capabilities: { tools: { listChanged: true } } },
    );
    server.setRequestHandler(ListToolsRequestSchema, ({ params }) => {
      const start = Number(params?.cursor ?? 0);
      const page = tools
        .slice(start, start + 100)
        .map((tool) => ({ inputSchema: { type: "object" }, ...tool }));
      return { tools: page, ...(start + 100 < tools.length && { nextCursor: String(start + 100) }) };
    });
    server.setRequestHandler(CallToolRequestSchema, ({ params }, extra) => onCall(params, extra));
    return server;
  };
}

export const saying = (text: string) => ({ content: [{ type: "text", text }] });
