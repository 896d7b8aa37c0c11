// docs/theming.md is a contract: it names all that the elements' sources offer, and nothing else.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { root } from "./test/programs.js";

const folder = join(root, "packages/elements/src");
const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter(
  (path) => path.endsWith(".ts") && !/\btest\b/.test(path),
);
const partLists = files.filter((path) => path.endsWith("parts.ts"));
const code = files
  .filter((path) => !partLists.includes(path))
  .map((path) => readFileSync(join(folder, path), "utf8").replace(/\/\*\*[^]*?\*\//g, ""))
  .join("\n");

const sorted = (names: string[]): string[] => [...new Set(names)].sort();
const matches = (text: string, pattern: RegExp): string[] =>
  sorted([...text.matchAll(pattern)].map(([, name]) => name!));

/** The names in one column of a section's table. */
function documented(heading: string, column = 1): string[] {
  const section = readFileSync(join(root, "docs/theming.md"), "utf8")
    .split("\n## ")
    .find((text) => text.startsWith(`${heading}\n`))!;
  const cells = section.split("\n").map((row) => row.split("|")[column] ?? "");
  return matches(cells.join(), /`([\w-]+)`/g);
}

async function forwardedParts(): Promise<string[]> {
  const modules = partLists.map((path) => import(join(folder, path)) as Promise<Record<string, string[]>>);
  return sorted((await Promise.all(modules)).flatMap((lists) => Object.values(lists).flat()));
}

it("documents exactly the custom properties that the styles read", () => {
  expect(documented("Properties")).toEqual(matches(code, /var\(\s*(--assistant-[\w-]+)/g));
});

it("documents exactly the parts that the elements list", async () => {
  expect(documented("Parts", 2)).toEqual(await forwardedParts());
});

it("lists every part that a template sets, and none that no template could", async () => {
  const listed = await forwardedParts();
  const words = matches(code, /\bpart(?:=|: )["`]([^"`]+)/g).flatMap((value) => value.split(" "));
  expect(words.filter((word) => /^[a-z-]+$/.test(word) && !listed.includes(word))).toEqual([]);

  // A name may also be passed to a helper, or end in a variable, as in `message-${role}`.
  const stems = words.flatMap((word) => /^[a-z-]+(?=\$)/.exec(word) ?? []);
  const passed = matches(code, /"([a-z -]+)"/g).flatMap((value) => value.split(" "));
  const isSet = (name: string): boolean =>
    words.includes(name) || passed.includes(name) || stems.some((stem) => name.startsWith(stem));
  expect(listed.filter((name) => !isSet(name))).toEqual([]);
});

it("documents exactly the named slots", () => {
  expect(documented("Slots")).toEqual(matches(code, /<slot\b[^>]*?\bname="([\w-]+)"/g));
});

it("documents exactly the events", () => {
  expect(documented("Events")).toEqual(matches(code, /\bemit\([^"]*?"(assistant-[\w-]+)"/g));
});
