import { spawnSync } from "node:child_process";
import { ensureDependencies, run } from "../scripts/setup.js";

/** Installs Storybook, which the root install leaves out. */
export function ensureStorybook() {
  ensureDependencies();
  if (spawnSync("npm ls", { cwd: import.meta.dirname, shell: true }).status === 0) return;
  console.log("Installing Storybook…");
  if (!run("cd storybook && npm ci --include=dev --ignore-scripts --no-audit --no-fund")) process.exit(1);
}

export function storybook(command) {
  ensureStorybook();
  return run(`cd storybook && npx storybook ${command}`);
}
