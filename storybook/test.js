// `npm run test:storybook [-- --screenshots DIR --only NAME]`: no story may throw, or break a rule of axe's.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { launchChromium } from "../scripts/chromium.js";
import { storybook } from "./setup.js";

const BUILD = join(import.meta.dirname, "storybook-static");
const RULES = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"];
const LOOKS = [
  { name: "light", colorScheme: "light", width: 960, height: 680 },
  { name: "dark", colorScheme: "dark", width: 960, height: 680 },
  { name: "narrow", colorScheme: "light", width: 320, height: 620 },
];

const options = { screenshots: { type: "string" }, only: { type: "string", default: "" } };
const { screenshots, only } = parseArgs({ options }).values;
if (!storybook("build --quiet --loglevel warn")) {
  console.log("Storybook could not be built.\n0 passed, 1 failed");
  process.exit(1);
}

// These may have been installed only just now.
const { default: axe } = await import("axe-core");
const { default: express } = await import("express");
const { MANIFEST, makeManifest } = await import("./manifest.js");

const server = express().use(express.static(BUILD)).listen(0, "127.0.0.1");
await once(server, "listening");
const browser = await launchChromium();
const counts = { passed: 0, failed: 0 };
tally(
  "custom-elements.json",
  readFileSync(MANIFEST, "utf8") === makeManifest() ? [] : ["It is out of date. Run npm run manifest."],
);
try {
  const { entries } = JSON.parse(readFileSync(join(BUILD, "index.json"), "utf8"));
  const waiting = Object.values(entries).filter(({ id }) => id.includes(only));
  async function work() {
    for (let entry; (entry = waiting.shift());) await (entry.type === "docs" ? checkDocs : check)(entry.id);
  }
  await Promise.all([work(), work()]);
} finally {
  await browser.close();
  server.close();
}
console.log(`${counts.passed} passed, ${counts.failed} failed`);
process.exitCode = counts.failed > 0 || counts.passed === 0 ? 1 : 0;

function tally(name, faults) {
  counts[faults.length > 0 ? "failed" : "passed"]++;
  for (const fault of faults) console.log(`FAILED ${name}: ${fault}`);
}

async function open(id, viewMode) {
  const page = await browser.newPage({ reducedMotion: "reduce", locale: "en-US" });
  const thrown = [];
  page.on("pageerror", (error) => thrown.push(error.message));
  const query = `id=${id}&viewMode=${viewMode}&globals=a11y.manual:!true`;
  await page.goto(`http://127.0.0.1:${server.address().port}/iframe.html?${query}`);
  return { page, thrown };
}

async function checkDocs(id) {
  const { page, thrown } = await open(id, "docs");
  const table = page.locator(".sbdocs .docblock-argstable", { hasText: "properties" });
  await table.waitFor().catch(() => thrown.push("It lists no properties. Name the stories' component."));
  if (screenshots) await page.screenshot({ path: join(screenshots, `${id}.png`), fullPage: true });
  tally(id, thrown);
  await page.close();
}

async function check(id) {
  const { page, thrown } = await open(id, "story");
  await played(page).catch((error) => thrown.push(error.message));
  await page.evaluate(axe.source);
  for (const { name, colorScheme, width, height } of LOOKS) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height });
    const faults = [...(await violations(page)), ...thrown];
    if (screenshots) await page.screenshot({ path: join(screenshots, `${id}-${name}.png`) });
    tally(`${id} (${name})`, faults);
  }
  await page.close();
}

/** Resolves once the story has rendered and played, and rejects with whatever it threw. */
async function played(page) {
  const last = (name) => window.__STORYBOOK_ADDONS_CHANNEL__?.last(name)?.[0];
  await page.waitForFunction(last, "storyFinished", { timeout: 60_000 });
  for (const name of ["playFunctionThrewException", "storyThrewException", "storyErrored"]) {
    const error = await page.evaluate(last, name);
    if (error) throw new Error(error.message ?? error.title);
  }
}

function violations(page) {
  return page.evaluate(async (runOnly) => {
    await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
    const { violations } = await window.axe.run("#storybook-root", { runOnly });
    return violations.map(
      ({ id, nodes: [node] }) => `${id} at ${node.target.flat().join(" > ")}\n${node.failureSummary}`,
    );
  }, RULES);
}
