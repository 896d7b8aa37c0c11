/* global bench, probe, turns */
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { HISTORY_END } from "../text.js";
import { capped, handOverHistory, readMemory, showHistory, startCpuClock } from "./steps.js";

/** nanostores keeps a computed store for a second after its last listener, and ours are two deep. */
const STORES_LET_GO_MS = 3000;

export function open(historyLength) {
  return async ({ page, cdp }) => {
    await handOverHistory(page, historyLength);
    await sleep(300);
    await page.evaluate(() => probe.takeLongest());
    const cpuSince = await startCpuClock(cdp);
    const run = await capped(showHistory(page));
    if (run.capped) return run;
    // Work that a page puts off until after its first paint counts too.
    await sleep(500);
    const cpuMs = await cpuSince();
    const { inView, ...seen } = await page.evaluate(
      (word) => ({
        longestMs: probe.takeLongest(),
        elements: probe.countElements(),
        inView: probe.isInView(word),
      }),
      HISTORY_END,
    );
    const { heapKB } = await readMemory(cdp);
    return { cpuMs, ...run, ...seen, heapKB, ...(!inView && { wrong: "the end is out of view" }) };
  };
}

/** The script and CSS that a page has fetched once it shows formatted answers: one turn, then with code. */
export function size(historyLength) {
  return async ({ page, served }) => {
    await handOverHistory(page, historyLength);
    await showHistory(page);
    await sleep(1000);
    const files = [...served].filter((file) => /\.(js|css)$/.test(file));
    const sizes = files.map((file) => gzipSync(readFileSync(file), { level: 9 }).length);
    return { gzipBytes: sizes.reduce((sum, bytes) => sum + bytes) };
  };
}

/** What is left behind by 200 mounts and removals, after as many to warm the engine's caches. */
export async function mounts({ page, cdp }) {
  const cycle = () =>
    page.evaluate(async (word) => {
      window.removed = [];
      while (window.removed.length < 200) {
        bench.load(turns);
        await probe.shown(word);
        window.removed.push(bench.unload());
        // Else the next element would take over the conversation, and its end would go untested.
        for (let tasks = 0; tasks < 10 && bench.subscriptions() > 0; tasks++) await probe.task();
      }
    }, HISTORY_END);
  await handOverHistory(page, 20);
  await cycle();
  await sleep(STORES_LET_GO_MS);
  const before = await readMemory(cdp);
  await cycle();
  await sleep(STORES_LET_GO_MS);
  const after = await readMemory(cdp);
  return {
    elementsLeft: await page.evaluate(() => window.removed.filter((element) => element.deref()).length),
    subscriptionsLeft: await page.evaluate(() => bench.subscriptions()),
    nodesLeft: after.nodes - before.nodes,
    listenersLeft: after.listeners - before.listeners,
    heapGrowthKB: after.heapKB - before.heapKB,
  };
}
