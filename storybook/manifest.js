// Makes the custom elements manifest from the elements' source and doc comments.
import { create, ts } from "@custom-elements-manifest/analyzer";
import { litPlugin } from "@custom-elements-manifest/analyzer/src/features/framework-plugins/lit/lit.js";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import typescript from "../node_modules/typescript/lib/typescript.js";
import { root } from "../scripts/setup.js";

const SOURCE = join(root, "packages/elements/src");
const ENTRY = "dist/elements/src/index.js";
const LIFECYCLE = /Callback$/;

export const MANIFEST = join(root, "custom-elements.json");

export function makeManifest() {
  const files = readdirSync(SOURCE, { recursive: true })
    .filter((file) => /(?<!\.test)\.ts$/.test(file))
    .sort();
  const read = (file) => readFileSync(join(SOURCE, file), "utf8");
  const modules = files.map((file) => ts.createSourceFile(file, read(file), ts.ScriptTarget.ES2022, true));
  const classes = create({ modules, plugins: litPlugin() }).modules.flatMap(
    ({ declarations }) => declarations,
  );
  const tags = [
    ...files
      .map(read)
      .join("\n")
      .matchAll(/\bdefine\("([a-z-]+)", (\w+)\)/g),
  ];
  const exported = tags.filter(([, , name]) => new RegExp(`\\b${name}\\b`).test(read("index.ts")));
  const typeOf = memberTypes();
  const declarations = exported.map(([, tagName, name]) =>
    publicFace(
      classes.find((found) => found.name === name),
      tagName,
      typeOf,
    ),
  );
  const exports = declarations.flatMap(({ name, tagName }) => [
    { kind: "js", name, declaration: { name, module: ENTRY } },
    { kind: "custom-element-definition", name: tagName, declaration: { name, module: ENTRY } },
  ]);
  const manifest = {
    schemaVersion: "1.0.0",
    modules: [{ kind: "javascript-module", path: ENTRY, declarations, exports }],
  };
  // Where a member is inherited from is not part of the API.
  return `${JSON.stringify(manifest, (key, value) => (key === "inheritedFrom" ? undefined : value), 2)}\n`;
}

/** The analyzer copies a type as it is written, which may only point at another. The compiler spells it out. */
function memberTypes() {
  const index = join(SOURCE, "index.ts");
  const program = typescript.createProgram([index], {
    strict: true,
    module: typescript.ModuleKind.NodeNext,
    types: [],
  });
  const checker = program.getTypeChecker();
  const entry = checker.getSymbolAtLocation(program.getSourceFile(index));
  return (className, member) => {
    const element = checker.getDeclaredTypeOfSymbol(checker.tryGetMemberInModuleExports(className, entry));
    const type = checker.getTypeOfSymbol(element.getProperty(member));
    const words = type.types?.filter((one) => one.isStringLiteral()).map(({ value }) => `"${value}"`);
    if (words?.length) return { text: `${words.join(" | ")} | undefined` };
    return { text: checker.typeToString(type, undefined, typescript.TypeFormatFlags.NoTruncation) };
  };
}

function publicFace(declaration, tagName, typeOf) {
  const typed = (item, field = item.fieldName ?? item.name) =>
    item.kind === "method" ? item : { ...item, type: typeOf(declaration.name, field) };
  const isPublic = ({ name, privacy = "public", static: isStatic }) =>
    !isStatic && privacy === "public" && !name.startsWith("#") && !LIFECYCLE.test(name);
  return {
    ...declaration,
    tagName,
    customElement: true,
    superclass: { name: "LitElement", package: "lit" },
    members: declaration.members.filter(isPublic).map((member) => typed(member)),
    attributes: declaration.attributes?.map((attribute) => typed(attribute)),
  };
}
