import { onTestFinished } from "vitest";
import { createConversationRuntime, memoryStorage, type RuntimeOptions, type Storage } from "../runtime.js";
import { scriptedEngine } from "../testing/scripted-engine.js";

export const ada = { actor: "ada" };
export const bo = { actor: "bo" };

/** A runtime with a model that the test steps. It is closed when the test ends. */
export function testRuntime(options: Partial<RuntimeOptions> = {}) {
  const engine = scriptedEngine();
  const logged = [];
  const storage = options.storage ?? memoryStorage();
  const runtime = createConversationRuntime({
    engines: { scripted: engine },
    log: (entry) => logged.push(entry),
    ...options,
    storage,
    limits: { drainMs: 0, ...options.limits },
  });
  if (!options.clock) onTestFinished(() => runtime.close().catch(() => {}));
  const open = (id = "chat", context = ada) => runtime.open({ id, context });
  const answerAtOnce = () => (engine.onRun = (run) => run.say(`Re: ${run.prompt}`).finish());
  return { runtime, engine, storage, logged, open, answerAtOnce };
}

/** A clock that moves only when the test says so. */
export function manualClock() {
  const timers = new Set<{ at: number; action: () => void }>();
  let now = Date.UTC(2030, 0, 1);
  return {
    now: () => now,
    after(ms: number, action: () => void) {
      const timer = { at: now + ms, action };
      timers.add(timer);
      return () => void timers.delete(timer);
    },
    advance(ms: number) {
      now += ms;
      for (const timer of [...timers]) if (timer.at <= now && timers.delete(timer)) timer.action();
    },
  };
}

/** `fault` is "refuse" to fail writes, or "lose answer" to make them and then report a failure. */
export function breakableStorage(inner: Storage = memoryStorage()) {
  const storage = {
    ...inner,
    fault: null as null | "refuse" | "lose answer",
    async write(key, body) {
      if (storage.fault === "refuse") throw new Error("disk full at /secret/path");
      const result = await inner.write(key, body);
      if (storage.fault === "lose answer") throw new Error("connection reset");
      return result;
    },
  };
  return storage;
}

export const textsOf = ({ conversationLog }) =>
  conversationLog.flatMap(({ messages }) => messages.map(({ text }) => text));
