// Installs the demos as a user would: outside the repository, from the packed package.
import { execFile } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { root, userEnv } from "../../test/programs.js";

export interface Demo {
  /** Its folder in demo/. */
  source: "react" | "vue" | "svelte";
  /** Takes the place of what its package.json names, or adds to it. */
  packages?: Record<string, string>;
}

export const env = { ...userEnv, NODE_ENV: undefined, NO_COLOR: "1", NEXT_TELEMETRY_DISABLED: "1" };

/** The output. Unlike `run`, it works outside a test. */
export function shell(line: string, cwd: string, more: NodeJS.ProcessEnv = {}): Promise<string> {
  return new Promise((resolve, reject) =>
    execFile(line, { cwd, env: { ...env, ...more }, shell: true }, (error, stdout, stderr) =>
      error ? reject(new Error(`${line} failed in ${cwd}:\n${stdout}${stderr}`)) : resolve(stdout),
    ),
  );
}

/** Leaves in `folder` what the demos expect to find beside them. */
export async function pack(folder: string): Promise<void> {
  await shell(`npm pack --ignore-scripts --pack-destination "${folder}"`, root);
  cpSync(join(root, "demo/frameworks.css"), join(folder, "frameworks.css"));
}

export async function install({ source, packages = {} }: Demo, folder: string): Promise<void> {
  const filter = (path: string) => !["node_modules", "dist", "data"].includes(basename(path));
  cpSync(join(root, "demo", source), folder, { recursive: true, filter });
  const file = join(folder, "package.json");
  const manifest = JSON.parse(readFileSync(file, "utf8"));
  for (const [name, range] of Object.entries(packages))
    manifest[name in manifest.devDependencies ? "devDependencies" : "dependencies"][name] = range;
  writeFileSync(file, JSON.stringify(manifest));
  await shell("npm install --include=dev --prefer-offline --ignore-scripts --no-audit --no-fund", folder);
}

/** Only a development build has the frameworks' warnings, and StrictMode's second run. */
export const DEVELOPMENT = { NODE_ENV: "development" };

/** The page, with the first view in it as the framework's own renderer gives it in Node. */
export async function renderPage(folder: string): Promise<string> {
  const script = `import { render } from "./dist/server/render.js"; process.stdout.write(await render());`;
  writeFileSync(join(folder, "print.js"), script);
  // With whatever it logs, which hydration would then report.
  const view = await shell("node print.js 2>&1", folder, DEVELOPMENT);
  const page = readFileSync(join(folder, "dist/index.html"), "utf8");
  return page.replace('<div id="app">', (tag) => tag + view);
}
