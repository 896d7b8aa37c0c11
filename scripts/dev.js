// `npm run dev`: the demo, which is built, restarted and reloaded on each change.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, cpSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { ensureDependencies, root, run } from "./setup.js";
import { watchTree } from "./watch.js";

/** An editor's save is often several events. */
const SETTLE_MS = 100;
/** The folders to watch, and whether a change there needs a build and a restart. */
const SOURCES = {
  "packages/transport/src": true,
  "packages/elements/src": true,
  "packages/server-kit/src": true,
  demo: false,
};

const pages = mkdtempSync(join(tmpdir(), "assistant-dev-"));
let server = null;
let stale = true;
let waiting = false;
let updates = Promise.resolve();

/** Serves a copy of the demo's pages, which reloads itself when the next copy is made. */
function publishPages() {
  const version = String(Date.now());
  const reloader = `<script>
    setInterval(async () => {
      const response = await fetch("version.txt", { cache: "no-store" }).catch(() => null);
      if (response?.ok && (await response.text()) !== "${version}") location.reload();
    }, 500);
  </script>`;
  cpSync(join(root, "demo/pages"), pages, { recursive: true });
  for (const name of readdirSync(pages))
    if (name.endsWith(".html")) appendFileSync(join(pages, name), reloader);
  writeFileSync(join(pages, "version.txt"), version);
}

async function stopServer() {
  if (server?.kill()) await once(server, "exit");
}

async function update() {
  waiting = false;
  if (!stale) return publishPages();
  console.log("Building…");
  if (!run("npm run --silent build")) return console.log("The build failed. Waiting for a change…");
  stale = false;
  await stopServer();
  publishPages();
  const options = { cwd: root, stdio: "inherit", env: { ...process.env, DEMO_PAGES: pages } };
  server = spawn(process.execPath, ["demo/server.js", ...process.argv.slice(2)], options);
}

function updateSoon() {
  if (waiting) return;
  waiting = true;
  updates = updates.then(() => pause(SETTLE_MS)).then(update);
}

ensureDependencies();
for (const [folder, rebuilds] of Object.entries(SOURCES)) {
  watchTree(join(root, folder), (path) => {
    if (path.endsWith(".test.ts")) return;
    stale ||= rebuilds || !path.startsWith(join(root, "demo/pages"));
    updateSoon();
  });
}
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => stopServer().then(() => process.exit()));
process.on("exit", () => rmSync(pages, { recursive: true, force: true }));
updateSoon();
