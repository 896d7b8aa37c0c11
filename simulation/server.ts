// The real runtime and handler, over a storage that can fail, or take the process down, at any await.
import {
  createAssistantHandler,
  createConversationRuntime,
  memoryStorage,
  type Engine,
  type Storage,
} from "../packages/server-kit/src/runtime.js";
import { mortal } from "./time.js";
import { answerTo, type World } from "./world.js";

export type Server = ReturnType<typeof startServer>;

export function startServer(world: World) {
  const { time, chance } = world;
  const disk = memoryStorage({ clock: time });

  function boot() {
    const life = { alive: true, onDeath: new Set<() => void>() };
    const die = () => {
      if (!life.alive) return;
      life.alive = false;
      for (const listener of life.onDeath) listener();
      time.after(chance.below(3000), () => (server.process = boot()));
    };
    async function hazard() {
      if (life.alive && world.fault("slow storage", 0.03)) await time.sleep(chance.below(400));
      if (life.alive && world.fault("crash", 0.002)) die();
      if (!life.alive || world.fault("storage failure", 0.008)) throw new Error("The disk is away.");
    }
    const runtime = createConversationRuntime({
      storage: hazardous(disk, hazard),
      engines: { scripted: scriptedModel(world, () => life.alive) },
      clock: mortal(time, () => life.alive),
      createId: world.createId,
      log: ({ code, message }) =>
        world.require(code === "storage_unavailable", () => `logged ${code}: ${message}`),
    });
    const handler = createAssistantHandler({
      runtime,
      authenticate({ headers }) {
        const actor = headers.get("cookie");
        return actor ? { actor } : null;
      },
    });
    return { life, runtime, handler, die, stop: () => runtime.close().then(die, die) };
  }

  const server = { process: boot() };
  return server;
}

function hazardous(disk: Storage, hazard: () => Promise<void>): Storage {
  // A failure after the call is a change that was made, and whose answer was lost.
  async function around(call) {
    await hazard();
    const result = await call();
    await hazard();
    return result;
  }
  const wrap = (tx) =>
    new Proxy(tx, {
      get: (_, name) =>
        typeof tx[name] === "function" ? (...args) => hazard().then(() => tx[name](...args)) : tx[name],
    });
  const transaction = (kind) => (key, body) =>
    around(() => disk[kind](key, (tx) => around(() => body(wrap(tx)))));
  return { ...disk, read: transaction("read"), write: transaction("write") };
}

function scriptedModel(world: World, isAlive: () => boolean): Engine {
  return {
    async *run({ history, context, clock }) {
      if (!isAlive()) return;
      const { messageId, text } = history.at(-1)!.messages[0];
      const calls = ++world.written.get(messageId)!.modelCalls;
      world.require(calls === 1, () => `${messageId} reached the model twice`);
      for (const seen of history.flatMap(({ messages }) => messages)) {
        world.require(
          seen.text.startsWith(context.actor),
          () => `${context.actor}'s model read "${seen.text}"`,
        );
      }
      if (world.chance.of(0.2)) yield { type: "text", role: "thinking", text };
      for (const piece of answerTo(text).match(/.{1,12}/g)!) {
        await new Promise<void>((resolve) => clock.after(world.chance.below(500), resolve));
        yield { type: "text", role: "assistant", text: piece };
        if (world.fault("model failure", 0.02)) return;
      }
      yield { type: "finish" };
    },
  };
}
