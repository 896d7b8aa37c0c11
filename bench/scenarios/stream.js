/* global bench, probe */
import { setTimeout as sleep } from "node:timers/promises";
import { PLAIN_TEXT } from "../targets.js";
import { FIRST, LAST } from "../text.js";
import { beginReply, CAP_MS, capped, startCpuClock } from "./steps.js";

const paceOf = (size) => ({ size, everyMs: 2, capMs: CAP_MS });

export function stream(reply, { historyLength = 0, chunkSize = 4 } = {}) {
  return async ({ page, cdp, target }) => {
    await beginReply(page, historyLength);
    const cpuSince = await startCpuClock(cdp);
    const run = await capped(page.evaluate(feedToEnd, [reply.text, LAST, paceOf(chunkSize)]), CAP_MS + 2000);
    if (run.capped) return run;
    await sleep(200);
    const cpuMs = await cpuSince();
    const { longestMs, ...seen } = await page.evaluate(
      ([first, last]) => ({
        longestMs: probe.takeLongest(),
        inView: probe.isInView(last),
        ...probe.readReply(first),
      }),
      [FIRST, LAST],
    );
    const wrong = faults(target === PLAIN_TEXT ? { ...reply, counts: {} } : reply, seen).join(", ");
    return { cpuMs, ...run, longestMs, ...(wrong && { wrong }) };
  };
}

/** Apart from `stream`, because looking at every frame costs CPU of its own. */
export function smoothness({ text }) {
  return async ({ page }) => {
    await beginReply(page, 0);
    const times = await page.evaluate(
      ([text, first, pace]) => probe.advancesUntil(probe.feed(text, pace), first),
      [text, FIRST, paceOf(4)],
    );
    return { advancesPerSecond: Math.floor(((times.length - 1) * 10_000) / (times.at(-1) - times[0])) / 10 };
  };
}

/** What the chunks cost a page that ignores them. Every stream's figure includes this much. */
export function delivery({ text }) {
  return async ({ page, cdp }) => {
    await page.evaluate(() => void (bench.push = () => {}));
    const cpuSince = await startCpuClock(cdp);
    await page.evaluate(([text, pace]) => probe.feed(text, pace), [text, paceOf(4)]);
    return { cpuMs: await cpuSince() };
  };
}

async function feedToEnd([text, lastWord, pace]) {
  const start = performance.now();
  const delivered = await probe.feed(text, pace);
  if (delivered < 1) return { capped: true, delivered };
  bench.end();
  await probe.shown(lastWord);
  return { wallMs: Math.round(performance.now() - start) };
}

function faults(reply, seen) {
  const miscounted = Object.entries(reply.counts)
    .filter(([tag, count]) => (seen.counts[tag] ?? 0) !== count)
    .map(([tag, count]) => `${seen.counts[tag] ?? 0} of ${count} <${tag}>`);
  return [
    ...miscounted,
    ...(hasEveryWord(seen.text, reply.text) ? [] : ["words are missing"]),
    ...(seen.inView ? [] : ["the end is out of view"]),
  ];
}

function hasEveryWord(shown, markdown) {
  let at = 0;
  for (const word of markdown.replaceAll("```js", "").match(/[A-Za-z]+/g)) {
    at = shown.indexOf(word, at);
    if (at < 0) return false;
    at += word.length;
  }
  return true;
}
