// `npm run try:newest-sdk`: the server's tests, with models from the newest AI SDK. Arguments filter the files.
import { mkdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { ensureDependencies, readJson, root, run } from "./setup.js";

// Not @ai-sdk/provider: an application with newer models still has our version of that.
const providers = ["anthropic", "google", "openai", "openai-compatible"].map((name) => `@ai-sdk/${name}`);
const folder = "node_modules/.cache/newest-sdk";

ensureDependencies();
mkdirSync(join(root, folder), { recursive: true });
writeFileSync(join(root, folder, "package.json"), '{ "private": true }');
const newest = providers.map((name) => `${name}@latest`).join(" ");
if (!run(`npm install --prefix ${folder} --engine-strict --ignore-scripts --no-audit --no-fund ${newest}`)) {
  console.error(`The install failed. If it names an engine, use a newer Node than ${process.version}.`);
  process.exit(1);
}
console.log(`Node ${process.version}`, readJson(`${folder}/package.json`).dependencies);

const { resolve } = createRequire(join(root, folder, "package.json"));
const { startVitest } = await import("vitest/node");
await startVitest("test", process.argv.slice(2), {
  root,
  config: false,
  watch: false,
  include: ["packages/server-kit/src/**/*.test.ts"],
  testTimeout: 20_000,
  alias: providers.map((name) => ({ find: new RegExp(`^${name}$`), replacement: resolve(name) })),
});
