import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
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
