import { spawnSync } from "node:child_process";
import { ensureDependencies, run } from "../scripts/setup.js";

/** Installs Storybook, which the root install leaves out, and runs one of its commands. */
export function storybook(command) {
  ensureDependencies();
  const installed = spawnSync("npm ls", { cwd: import.meta.dirname, shell: true }).status === 0;
  if (!installed) console.log("Installing Storybook…");
  const install = installed ? "" : "npm ci --include=dev --ignore-scripts --no-audit --no-fund && ";
  return run(`cd storybook && ${install}npx storybook ${command}`);
}
