// What each entry point brings into an application's bundle.
import { readdirSync, readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join } from "node:path";
import ts from "typescript";
import { build } from "vite";
import { expect, it } from "vitest";
import { root } from "./test/programs.js";
import manifest from "../package.json" with { type: "json" };

const kinds = {
  lit: /\/node_modules\/(lit|lit-html|lit-element|@lit[^/]*)\/|\/dist\/elements\//,
  server: /\/dist\/server-kit\/|\/node_modules\/(express|ws|libsql|@ai-sdk)\//,
  node: /^node:/,
};

/** Of every module that it reaches, lazily or not, before any is shaken out. */
async function kindsIn(entryPoint: string): Promise<string[]> {
  const reached: string[] = [];
  await build({
    configFile: false,
    logLevel: "silent",
    plugins: [
      {
        name: "record",
        enforce: "pre",
        resolveId: (id) => (isBuiltin(id) ? (reached.push(`node:${id}`), { id, external: true }) : null),
        moduleParsed: ({ id }) => void reached.push(id),
      },
    ],
    build: {
      write: false,
      rolldownOptions: { external: ["express", "libsql"] },
      minify: false,
      lib: { entry: join(root, manifest.exports[entryPoint]), formats: ["es"] },
    },
  });
  return Object.keys(kinds).filter((kind) => reached.some((id) => kinds[kind].test(id)));
}

it.each([
  ["./transport", []],
  ["./backends", []],
  [".", ["lit"]],
  ["./runtime", ["server"]],
  ["./testing", ["server"]],
  ["./server", ["server", "node"]],
])("of Lit, server code and Node's modules, %s pulls in %j", async (entryPoint, expected) => {
  expect(await kindsIn(entryPoint)).toEqual(expected);
});

it("imports only packages that it declares, in its code and in its types", () => {
  const declared = { ...manifest.dependencies, ...manifest.peerDependencies };
  const undeclared = readdirSync(join(root, "dist"), { recursive: true, encoding: "utf8" })
    .filter((path) => /\.(js|d\.ts)$/.test(path) && !path.startsWith("browser"))
    .flatMap((path) =>
      ts
        .preProcessFile(readFileSync(join(root, "dist", path), "utf8"))
        .importedFiles.filter(({ fileName }) => !fileName.startsWith(".") && !isBuiltin(fileName))
        .map(({ fileName }) => /^(@[^/]+\/)?[^/]+/.exec(fileName)![0])
        .filter((name) => !(name in declared) && !(path.endsWith(".d.ts") && `@types/${name}` in declared))
        .map((name) => `${path}: ${name}`),
    );
  expect(undeclared).toEqual([]);
});
