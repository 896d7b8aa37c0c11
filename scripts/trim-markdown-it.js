import { Visitor } from "vite";
import { editCode } from "./edit-code.js";

const neverMatches = (name) => `function ${name}() { return false; }`;

/**
 * The source files that we never run, each with what takes its place. We call the block and inline
 * parsers ourselves, make our own DOM, check and encode links our own way, and leave the options
 * `html` and `linkify` off.
 */
const UNUSED_FILES = {
  "renderer.ts": "",
  "parser_core.ts": "",
  "rules_core/linkify.ts": "",
  "rules_core/replacements.ts": "",
  "rules_core/smartquotes.ts": "",
  "common/html_blocks.ts": "",
  "common/html_re.ts": "",
  "helpers/index.ts": "",
  "rules_block/html_block.ts": neverMatches("html_block"),
  "rules_inline/html_inline.ts": neverMatches("html_inline"),
  "rules_inline/linkify.ts": neverMatches("linkify"),
  "markdownit.ts": "",
  "index.ts": `class MarkdownItCallable {
    block = new ParserBlock();
    inline = new ParserInline();
    helpers = { parseLinkDestination, parseLinkLabel, parseLinkTitle };
    utils = { unescapeAll };
    constructor(options) { this.options = options; }
    use(plugin) { plugin(this); return this; }
  }`,
};
const UNUSED_IMPORTS = ["mdurl", "linkify-it", "punycode.js"];
const UNUSED_VARIABLES = ["utils_exports", "lib"];
const UNUSED_METHODS = ["at", "enable", "enableOnly", "disable", "attrJoin"];

/** A Vite plugin that leaves them out. markdown-it's constructor names them all, so no bundler can. */
export function trimMarkdownIt() {
  return {
    name: "trim-markdown-it",
    transform: {
      filter: { id: /markdown-it\/dist\/markdown-it\.mjs$/ },
      handler(code) {
        for (const [file, standIn] of Object.entries(UNUSED_FILES)) {
          const start = code.indexOf(`//#region src/${file}\n`);
          if (start < 0) this.error(`markdown-it no longer has ${file}. Update scripts/trim-markdown-it.js.`);
          code = code.slice(0, start) + standIn + code.slice(code.indexOf("//#endregion", start));
        }
        const edits = [];
        const replace = ({ start, end }, text) => edits.push({ start, end, text });
        new Visitor({
          ImportDeclaration(node) {
            if (UNUSED_IMPORTS.includes(node.source.value)) replace(node, "");
          },
          VariableDeclaration(node) {
            if (UNUSED_VARIABLES.includes(node.declarations[0].id.name)) replace(node, "");
          },
          MethodDefinition(node) {
            if (UNUSED_METHODS.includes(node.key.name)) replace(node, "");
          },
          // Its class fields were compiled to calls of a helper, for browsers older than ours.
          CallExpression(node) {
            if (node.callee.name !== "_defineProperty") return;
            const [owner, key, value] = node.arguments.map(({ start, end }) => code.slice(start, end));
            replace(node, `${owner}[${key}] = ${value}`);
          },
        }).visit(this.parse(code));
        return { code: editCode(code, edits), map: null };
      },
    },
  };
}
