import tailwind from "@tailwindcss/vite";
import { cp, rm } from "node:fs/promises";
import { join } from "node:path";
import { build } from "vite";
import { OURS } from "./targets.js";

export const DIST = join(import.meta.dirname, "dist");

/** Makes a production build of one page, in dist/. */
export async function buildPage(target) {
  const root = join(import.meta.dirname, "pages", target);
  const outDir = join(DIST, target);
  await rm(outDir, { recursive: true, force: true });
  if (target === OURS) {
    await cp(root, outDir, { recursive: true });
    // By the project's own configuration, so that this is the script that ships.
    await build({ root: join(import.meta.dirname, ".."), build: { outDir: join(outDir, "script") } });
    return;
  }
  await build({
    root,
    configFile: false,
    base: "./",
    logLevel: "error",
    plugins: [tailwind()],
    build: { outDir, modulePreload: { polyfill: false } },
  });
}
