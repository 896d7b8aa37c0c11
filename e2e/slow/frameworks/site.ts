import { once } from "node:events";
import { request as httpRequest } from "node:http";
import type { AddressInfo } from "node:net";
import express from "express";
import type { Page } from "playwright-core";
import { onTestFinished } from "vitest";
import {
  createConversationRuntime,
  memoryStorage,
  type RuntimeOptions,
} from "../../../dist/server-kit/src/runtime.js";
import { createAssistantServer } from "../../../dist/server-kit/src/server.js";
import { scriptedEngine } from "../../../dist/server-kit/src/testing.js";
import { newPage } from "../../test/chat-page.js";

/** The real server around a scripted model, with `pages` beside it, and a tab that watches for trouble. */
export async function openSite(pages: express.RequestHandler[], options: Partial<RuntimeOptions> = {}) {
  const engine = scriptedEngine();
  const runtime = createConversationRuntime({ storage: memoryStorage(), engines: { engine }, ...options });
  const assistant = createAssistantServer({ runtime, authenticate: () => ({ actor: site.actor }) });
  const server = express().use("/assistant", assistant.router).use(pages).listen(0, "127.0.0.1");
  assistant.attach(server);
  await once(server, "listening");
  onTestFinished(async () => {
    await assistant.close();
    await runtime.close();
    server.close().closeAllConnections();
  });

  const page = await newPage();
  const site = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    engine,
    page,
    actor: "ada",
    complaints: complaintsOf(page),
    calls: [] as { path: string; headers: Record<string, string> }[],
    sockets: { opened: 0, closed: 0 },
  };
  page.on("request", (request) => {
    const path = new URL(request.url()).pathname;
    if (path.startsWith("/assistant/")) site.calls.push({ path, headers: request.headers() });
  });
  page.on("websocket", (socket) => {
    site.sockets.opened++;
    socket.on("close", () => site.sockets.closed++);
  });
  return site;
}

export type Site = Awaited<ReturnType<typeof openSite>>;

/** Every error and warning, but for Lit's notice that this is a development build. */
export function complaintsOf(page: Page): string[] {
  const complaints: string[] = [];
  page.on("pageerror", (error) => complaints.push(String(error.stack)));
  page.on("console", (message) => {
    const isComplaint = ["warning", "error"].includes(message.type());
    if (isComplaint && !message.text().startsWith("Lit is in dev mode")) complaints.push(message.text());
  });
  return complaints;
}

export function proxyTo(port: number): express.RequestHandler {
  return (req, res) => {
    const { method, headers, originalUrl: path } = req;
    const onward = httpRequest({ host: "127.0.0.1", port, path, method, headers }, (answer) =>
      answer.pipe(res.writeHead(answer.statusCode!, answer.headers)),
    );
    req.pipe(onward.on("error", () => res.destroy()));
  };
}

/** The types of the listeners on the window and the document, as the browser's own tools list them. */
export async function globalListeners(page: Page): Promise<string[]> {
  const tools = await page.context().newCDPSession(page);
  const { result } = await tools.send("Runtime.evaluate", {
    expression: `[window, document].flatMap((one) => Object.values(getEventListeners(one)).flat()).map(({ type }) => type)`,
    includeCommandLineAPI: true,
    returnByValue: true,
  });
  await tools.detach();
  return (result.value as string[]).sort();
}
