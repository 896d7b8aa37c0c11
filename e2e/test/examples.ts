import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { scratchFolder } from "./command.js";
import { root } from "./programs.js";

export interface Example {
  page: string;
  name: string;
  code: string;
}

const FENCE = /^( *)(`{3,})\w*\n([^]*?)^\1\2$/gm;
const FILE_NAME = /^\s*(?:\/\/ ([\w./-]+\.\w+)|<!-- ([\w./-]+\.\w+) -->)\n/;

export const docPages = [
  ...readdirSync(root),
  ...readdirSync(join(root, "docs")).map((name) => `docs/${name}`),
].filter((path) => path.endsWith(".md"));

/** The code fences whose first line is a file's name in a comment. */
export function examplesIn(page: string): Example[] {
  return [...readFileSync(join(root, page), "utf8").matchAll(FENCE)].flatMap(([, , , code = ""]) => {
    const [, script, html] = FILE_NAME.exec(code) ?? [];
    const name = script ?? html;
    return name ? { page, name, code } : [];
  });
}

/** A project that has the package installed, and holds the example with the others of its page. */
export function projectFor(example: Example): string {
  const outer = scratchFolder();
  const project = join(outer, "project");
  mkdirSync(join(project, "node_modules"), { recursive: true });
  symlinkSync(join(root, "node_modules"), join(outer, "node_modules"), "junction");
  symlinkSync(root, join(project, "node_modules/assistant-elements"), "junction");
  for (const { name, code } of [...examplesIn(example.page), example]) {
    mkdirSync(dirname(join(project, name)), { recursive: true });
    writeFileSync(join(project, name), code);
  }
  return project;
}
