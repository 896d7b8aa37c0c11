/* global bench, probe, turns */
import { setTimeout as sleep } from "node:timers/promises";
import { HISTORY_END, history } from "../text.js";

export const CAP_MS = 60_000;

export function capped(work, ms = CAP_MS) {
  return Promise.race([work, sleep(ms, { capped: true }, { ref: false })]);
}

export async function readMetrics(cdp) {
  const { metrics } = await cdp.send("Performance.getMetrics");
  return Object.fromEntries(metrics.map(({ name, value }) => [name, value]));
}

/** Returns a function that gives the main thread's CPU milliseconds since this call. */
export async function startCpuClock(cdp) {
  const start = await readMetrics(cdp);
  return async () => Math.round(((await readMetrics(cdp)).TaskDuration - start.TaskDuration) * 1000);
}

export async function readMemory(cdp) {
  // The first collection frees script objects, and the second the nodes that they held.
  await cdp.send("HeapProfiler.collectGarbage");
  await cdp.send("HeapProfiler.collectGarbage");
  const { JSHeapUsedSize, Nodes, JSEventListeners } = await readMetrics(cdp);
  return { heapKB: Math.round(JSHeapUsedSize / 1000), nodes: Nodes, listeners: JSEventListeners };
}

/** Apart from `showHistory`, so that carrying the turns to the page is never timed. */
export async function handOverHistory(page, length) {
  await page.evaluate((json) => void (window.turns = JSON.parse(json)), JSON.stringify(history(length)));
}

export function showHistory(page) {
  return page.evaluate(async (word) => {
    // In a task of the page's own: the browser does not count the debugger's as long tasks.
    await probe.task();
    const start = performance.now();
    await bench.load(turns);
    if (turns.length) await probe.shown(word);
    return { wallMs: Math.round(performance.now() - start) };
  }, HISTORY_END);
}

/** Leaves the page at rest, waiting for the first chunk of a reply. */
export async function beginReply(page, historyLength) {
  await handOverHistory(page, historyLength);
  if ((await capped(showHistory(page))).capped) throw new Error("The history did not open within the cap.");
  await sleep(300);
  await page.evaluate(() => bench.begin());
  await sleep(300);
  await page.evaluate(() => probe.takeLongest());
}
