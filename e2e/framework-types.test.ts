// Keeps React's wrappers, and the types for Vue's and Svelte's templates, in step with the manifest.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { expect, it } from "vitest";
import { projectFor } from "./test/examples.js";
import { root } from "./test/programs.js";

interface Declaration {
  name: string;
  tagName: string;
  members: { name: string; kind: string; readonly?: boolean }[];
  attributes?: { name: string; fieldName: string; type: { text: string } }[];
  events?: { name: string }[];
}

const manifest = JSON.parse(readFileSync(join(root, "custom-elements.json"), "utf8"));
const elements: Declaration[] = manifest.modules[0].declarations;
const events = [...new Set(elements.flatMap(({ events = [] }) => events.map(({ name }) => name)))];
const listenerOf = (type: string): string => `on-${type}`.replace(/-(.)/g, (_, one) => one.toUpperCase());

const source = `
  import * as wrappers from "assistant-elements/react";
  import "assistant-elements/vue";
  import "assistant-elements/svelte";
  import type * as React from "react";
  import type { SvelteHTMLElements, HTMLAttributes } from "svelte/elements";
  import type * as Vue from "vue";
  type Added<Props, Plain> = Omit<Props, keyof Plain | "key" | "ref" | "ref_for" | "ref_key" | \`onVnode\${string}\`>;
  ${elements
    .map(
      ({ name, tagName }) => `
      export type react${name} = Added<React.ComponentProps<typeof wrappers.${name}>, React.HTMLAttributes<never>>;
      export type vue${name} = Added<InstanceType<Vue.GlobalComponents["${tagName}"]>["$props"], Vue.HTMLAttributes>;
      export type svelte${name} = Added<SvelteHTMLElements["${tagName}"], HTMLAttributes<never>>;`,
    )
    .join("")}`;

/** The names in each exported type. */
function namesIn(code: string): Record<string, string[]> {
  const file = join(projectFor({ page: "docs/react.md", name: "props.ts", code }), "props.ts");
  const program = ts.createProgram([file], { strict: true, module: ts.ModuleKind.Preserve, types: [] });
  const checker = program.getTypeChecker();
  const exported = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file)!)!);
  const namesOf = (type: ts.Symbol) =>
    checker
      .getDeclaredTypeOfSymbol(type)
      .getProperties()
      .map(({ name }) => name);
  return Object.fromEntries(exported.map((type) => [type.name, namesOf(type).sort()]));
}

function expectedOf({ name, members, attributes = [] }: Declaration): [string, string[]][] {
  const properties = members.filter((one) => one.kind === "field" && !one.readonly).map((one) => one.name);
  const textual = attributes.filter(({ type }) =>
    /^(string|"[\w-]+")( \| ("[\w-]+"|undefined))*$/.test(type.text),
  );
  const inSvelte = [...textual.map((one) => one.name), ...events.map((type) => `on${type}`)];
  return [
    [`react${name}`, [...properties, ...events.map(listenerOf)].sort()],
    [`vue${name}`, [...properties, ...events.map(listenerOf)].sort()],
    [`svelte${name}`, [...new Set([...properties, ...inSvelte])].sort()],
  ];
}

it("types every element's properties and events in React, Vue and Svelte, and nothing else", () => {
  expect(namesIn(source)).toEqual(Object.fromEntries(elements.flatMap(expectedOf)));
});
