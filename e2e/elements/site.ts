import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import type { AddressInfo, Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import express from "express";
import type { Browser, BrowserContext, BrowserContextOptions, Page } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { createConversationRuntime, type RuntimeOptions } from "../../dist/server-kit/src/runtime.js";
import { createAssistantServer, sqliteStorage } from "../../dist/server-kit/src/server.js";
import {
  scriptedEngine,
  type ScriptedEngine,
} from "../../packages/server-kit/src/testing/scripted-engine.js";
import { launchChromium } from "../../scripts/chromium.js";

/** Not the default, so that every test also shows that the script finds its own folder. */
export const MOUNT = "/help/chat";
export const SCRIPT = `<script type="module" src="${MOUNT}/elements.js"></script>`;
export const ELEMENT = "<assistant-conversation></assistant-conversation>";
export const PATIENCE = { timeout: 30_000 };

/** A page and the built server, on SQLite, with one person's browser. */
export interface Site {
  origin: string;
  engine: ScriptedEngine;
  context: BrowserContext;
  /** Whatever any of its pages has thrown. */
  errors: string[];
  /** Who the server takes the browser for. */
  actor: string;
  /** Opens the page in a new tab. */
  open(url?: string): Promise<Page>;
  /** The messages that the server holds from people. */
  stored(): Promise<string[]>;
  setOffline(offline: boolean): Promise<void>;
}

interface SiteOptions {
  body?: string | ((origin: string) => string);
  headers?: Record<string, string>;
  device?: BrowserContextOptions;
  runtime?: Partial<RuntimeOptions>;
}

let browser: Browser;
beforeAll(async () => void (browser = await launchChromium()));
afterAll(() => browser.close());

export async function startSite({
  body = SCRIPT + ELEMENT,
  headers = {},
  device,
  runtime: runtimeOptions,
}: SiteOptions = {}): Promise<Site> {
  const folder = mkdtempSync(join(tmpdir(), "assistant-elements-"));
  const engine = scriptedEngine();
  const runtime = createConversationRuntime({
    storage: sqliteStorage({ file: join(folder, "assistant.db") }),
    engines: { engine },
    limits: { drainMs: 0 },
    ...runtimeOptions,
  });
  const assistant = createAssistantServer({ runtime, authenticate: () => ({ actor: site.actor }) });
  const server = express()
    .use(MOUNT, assistant.router)
    .get("/", (_, res) =>
      res.set(headers).send(documentOf(typeof body === "string" ? body : body(site.origin))),
    )
    .listen(0, "127.0.0.1");
  assistant.attach(server);
  const sockets = new Set<Socket>();
  server.on("connection", (socket) => sockets.add(socket));
  const cutConnections = (): void => sockets.forEach((socket) => socket.destroy());
  await once(server, "listening");

  const context = await browser.newContext({ locale: "en-US", ...device });
  context.on("weberror", (error) => site.errors.push(error.error().message));
  onTestFinished(async () => {
    await context.close();
    await assistant.close();
    await runtime.close();
    server.close();
    cutConnections();
    rmSync(folder, { recursive: true });
  });

  const site: Site = {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    engine,
    context,
    errors: [],
    actor: "ada",
    async open(url = site.origin) {
      const page = await context.newPage();
      await page.goto(url);
      return page;
    },
    async stored() {
      const conversation = await runtime.open({ id: "default", context: { actor: site.actor } });
      const { conversationLog, queue } = await conversation.read({});
      return [...conversationLog, ...queue].map((turn) => turn.messages[0]?.text ?? "");
    },
    async setOffline(offline) {
      await context.setOffline(offline);
      // The emulation leaves an open WebSocket alone.
      if (offline) cutConnections();
    },
  };
  return site;
}

function documentOf(body: string): string {
  return `<!doctype html><html lang="en"><meta name="viewport" content="width=device-width"><title>Test</title>${body}`;
}

export async function send(page: Page, text: string): Promise<void> {
  await page.getByRole("textbox").fill(text);
  await page.getByRole("button", { name: /^(Send|Queue)$/ }).click();
}

/** Waits until these are the messages in the transcript. */
export async function expectMessages(page: Page, ...expected: string[]): Promise<void> {
  const messages = (): Promise<string[]> =>
    page.locator('[part~="message"]').evaluateAll((found) =>
      found.map((message) => {
        const markdown = message.matches("assistant-markdown")
          ? message
          : message.querySelector("assistant-markdown");
        return (markdown?.shadowRoot ?? message).textContent.trim();
      }),
    );
  await expect.poll(messages, PATIENCE).toEqual(expected);
}

export async function expectDraft(page: Page, draft: string): Promise<void> {
  await expect.poll(() => page.getByRole("textbox").inputValue(), PATIENCE).toBe(draft);
}
