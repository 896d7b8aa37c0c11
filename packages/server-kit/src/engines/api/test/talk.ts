import { onTestFinished, vi } from "vitest";
import type { Turn } from "../../../../../transport/src/protocol/conversation.js";
import type { Conversation } from "../../../runtime/conversation.js";
import { createConversationRuntime } from "../../../runtime/create-runtime.js";
import type { Clock, LogEntry } from "../../../runtime/environment.js";
import type { RuntimeOptions } from "../../../runtime/settings.js";
import { memoryStorage } from "../../../storage/memory.js";
import type { Engine, EngineEvent } from "../../contract.js";
import { apiEngine, type ApiEngineOptions } from "../api-engine.js";
import { modelServer, type ModelServer, type Reply } from "./model-server.js";
import type { Protocol } from "./protocols.js";

const STALL_MS = 180_000;

/** Time for the engine alone: waits pass at once and are noted, and silence lasts until `stall()`. */
export class EngineClock implements Clock {
  readonly waits: number[] = [];
  readonly watches: Set<() => void> = new Set();
  #now = Date.UTC(2030, 0, 1);

  now = (): number => this.#now;

  after(ms: number, action: () => void): () => void {
    if (ms > 60_000) {
      this.watches.add(action);
      return () => void this.watches.delete(action);
    }
    this.waits.push(ms);
    const timer = setTimeout(action);
    return () => clearTimeout(timer);
  }

  pass(ms: number): void {
    this.#now += ms;
  }

  stall(ms: number = STALL_MS): void {
    this.pass(ms);
    const due = [...this.watches];
    this.watches.clear();
    for (const action of due) action();
  }
}

export interface Talk {
  conversation: Conversation;
  clock: EngineClock;
  logged: LogEntry[];
  events: EngineEvent[];
  ask(text: string): Promise<Turn>;
  /** Resolves once the engine has produced text that includes `text`. */
  heard(text: string): Promise<void>;
}

/** A conversation on the real runtime. */
export async function talkWith(
  engine: Engine,
  systemPrompt?: string,
  more: Partial<RuntimeOptions> = {},
): Promise<Talk> {
  const clock = new EngineClock();
  const logged: LogEntry[] = [];
  const events: EngineEvent[] = [];
  const watched: Engine = {
    ...engine,
    async *run(request) {
      for await (const event of engine.run({ ...request, clock })) {
        if (event.type === "finish") events.push(event);
        yield event;
        events.push(event);
      }
    },
  };
  const runtime = createConversationRuntime({
    storage: memoryStorage(),
    engines: { watched },
    configuration: { systemPrompt },
    log: (entry) => logged.push(entry),
    ...more,
    limits: { drainMs: 0, ...more.limits },
  });
  onTestFinished(() => runtime.close().catch(() => {}));
  const conversation = await runtime.open({ id: "talk", context: { actor: "ada" } });
  return {
    conversation,
    clock,
    logged,
    events,
    ask: async (text) => conversation.wait(await conversation.send({ messageId: crypto.randomUUID(), text })),
    heard: (text) => until(() => events.some((event) => event.type === "text" && event.text.includes(text))),
  };
}

export async function talkTo(
  protocol: Protocol,
  replies: Reply[],
  options: Partial<ApiEngineOptions> & {
    name?: string;
    systemPrompt?: string;
    runtime?: Partial<RuntimeOptions>;
  } = {},
): Promise<Talk & ModelServer> {
  const { name, systemPrompt, runtime, ...rest } = options;
  const server = await modelServer(...replies);
  const engine = apiEngine({ model: protocol.model(server.url, name), ...rest });
  return { ...server, ...(await talkWith(engine, systemPrompt, runtime)) };
}

export async function until(condition: () => unknown): Promise<void> {
  await vi.waitUntil(condition, { timeout: 15_000, interval: 5 });
}

/** What the model said in a turn, as pairs of role and text. */
export function said(turn: Turn): string[][] {
  return turn.messages.slice(1).map(({ role, text }) => [role, text]);
}
