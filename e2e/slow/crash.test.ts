// The command-line server on SQLite, killed again and again while sixteen people talk to it.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { expect, it, vi } from "vitest";
import type { Turn } from "../../packages/transport/src/protocol/conversation.js";
import { chatModel } from "../test/chat-model.js";
import { scratchFolder, startServer } from "../test/command.js";
import { answerOf, Witness } from "./witness.js";

const KILLS = Number(process.env.KILLS ?? 100);
const VISITORS = 16;
const WORD_MS = 25;

let seed = 1;
/** A whole number below `bound`, from a seeded generator. */
const random = (bound: number) => (seed = (seed * 48271) % 2147483647) % bound;
const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;

/** Every fifth answer streams for three seconds, so that most kills cut some off. */
function wordsFor(messageId: string): string[] {
  const length = Number(messageId.slice(1)) % 5 === 0 ? 120 : 6;
  return Array.from({ length }, (_, n) => `${messageId}.${n} `);
}

it(`loses and doubles nothing in ${KILLS} kills under load`, { timeout: 15 * 60_000 }, async () => {
  const asked: string[] = [];
  let hurry = false;
  const model = await chatModel(async function* (lastMessage) {
    const messageId = lastMessage.match(/m\d+/g)!.at(-1)!;
    asked.push(messageId);
    for (const word of wordsFor(messageId)) {
      yield word;
      if (!hurry) await pause(WORD_MS);
    }
  });
  const data = scratchFolder();
  const config = join(data, "config.json");
  // No send may be refused, however far the answers fall behind.
  writeFileSync(config, JSON.stringify({ limits: { queueLength: 1000 } }));
  const visitors = Array.from({ length: VISITORS }, () => new Witness());
  const figures = { cutOff: 0, cutOffButStored: 0, repeated: 0, startMs: [] as number[] };
  /** When each server was last known to be running. */
  const deaths: number[] = [];
  let sent = 0;
  const newId = () => `m${sent++}`;

  /** Everyone's first requests must work, with no wait and no second try. */
  async function restart() {
    const began = performance.now();
    const server = await startServer(["--config", config, "--data", data, ...model]);
    await Promise.all(
      visitors.map(async (visitor) => {
        const { status, conversationLog } = await visitor.connect(`${server.url}/assistant`, deaths.length);
        expect(status).toBe("ready");
        expect(conversationLog.at(-1)?.status).not.toBe("working");
        await repeatLastMessage(visitor);
        expect(await visitor.send(newId())).toBe(true);
      }),
    );
    figures.startMs.push(performance.now() - began);
    return server;
  }

  async function repeatLastMessage(visitor: Witness) {
    const { unanswered, receipts } = visitor;
    const messageId = unanswered ?? [...receipts.keys()].at(-1);
    if (!messageId) return;
    const arrived = await visitor.hasArrived(messageId);
    if (unanswered) figures.cutOff++;
    else expect(arrived, `${messageId} was acknowledged, so it is stored`).toBe(true);
    if (unanswered && arrived) figures.cutOffButStored++;
    expect(await visitor.send(messageId)).toBe(true);
    figures.repeated++;
  }

  async function talk(visitor: Witness, forMs: number) {
    const end = performance.now() + forMs;
    for (let gap = random(1200); performance.now() + gap < end; gap = 300 + random(1200)) {
      await pause(gap);
      expect(await visitor.send(newId())).toBe(true);
    }
    await pause(Math.max(0, end - performance.now()));
  }

  for (let kill = 0; kill < KILLS; kill++) {
    const server = await restart();
    const lifeMs = random(2000);
    await Promise.all(visitors.map((visitor) => talk(visitor, lifeMs)));
    // Everyone sends at once, and the kill follows one of the replies, so it meets others at every stage.
    const sends = visitors.map((visitor) => visitor.send(newId()));
    await (kill % 2 === 0 ? Promise.race(sends) : Promise.race([sends[random(VISITORS)], pause(random(30))]));
    // By its last event, so that a stall of the whole machine does not count as time in which to save.
    deaths.push(Math.max(...visitors.map(({ lastHeardAt }) => lastHeardAt)));
    const [outcome] = await Promise.all([server.stop("SIGKILL"), ...sends]);
    expect(outcome).toMatchObject({ code: null, stderr: "" });
  }

  hurry = true;
  await restart();
  const turns: Turn[] = [];
  const lostMs: number[] = [];
  for (const visitor of visitors) {
    const resting = async () => expect(await visitor.read()).toMatchObject({ status: "ready", queue: [] });
    await vi.waitFor(resting, { timeout: 60_000 });
    const log = await visitor.readAll();
    // Each acknowledged message once, in the order sent, as the turn that its receipt named, and no other.
    expect(log.map(({ turnId, messages }) => [messages[0]?.messageId, turnId])).toEqual([
      ...visitor.receipts,
    ]);
    turns.push(...log);
    lostMs.push(...log.map((turn) => lostTime(turn, visitor, deaths)));
  }
  turns.forEach(checkAnswer);

  const interrupted = turns.filter(({ status }) => status === "interrupted");
  const keptText = interrupted.filter((turn) => answerOf(turn) !== "");
  console.log(
    [
      `${KILLS} kills, ${VISITORS} conversations at once`,
      `${turns.length} messages acknowledged, each stored once, with one turn`,
      `${figures.repeated} sent again; a kill had cut off ${figures.cutOff} of them, ${figures.cutOffButStored} once stored`,
      `${asked.length} model calls, ${asked.length - new Set(asked).size} of them repeats`,
      `${interrupted.length} turns interrupted, ${keptText.length} with saved text`,
      `at most ${Math.round(Math.max(...lostMs))} ms of shown text lost`,
      `${Math.round(median(figures.startMs))} ms (median) from starting the process to a new acknowledgement in every conversation`,
    ].join("\n"),
  );
  expect(asked.length).toBe(new Set(asked).size);
  expect(Math.max(...lostMs)).toBeLessThanOrEqual(1000);
  // The kills must have met what they were meant to meet.
  expect(Math.min(figures.cutOff, keptText.length)).toBeGreaterThan(0);
});

function checkAnswer(turn: Turn): void {
  const whole = wordsFor(turn.messages[0]!.messageId).join("");
  const answer = answerOf(turn);
  expect(["complete", "interrupted"]).toContain(turn.status);
  expect(turn.messages.length).toBeLessThanOrEqual(2);
  expect(answer).toBe(turn.status === "complete" ? whole : whole.slice(0, answer.length));
}

/** For how long the server outlived the first text that it showed and did not keep. */
function lostTime(turn: Turn, visitor: Witness, deaths: number[]): number {
  const firstLost = visitor.seen.get(turn.turnId)?.find(({ length }) => length > answerOf(turn).length);
  return firstLost ? deaths[firstLost.life]! - firstLost.at : 0;
}
