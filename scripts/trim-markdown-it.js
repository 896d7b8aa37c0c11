const neverMatches = (name) => `function ${name}() { return false; }`;

/**
 * The source files that we never run, each with what takes its place. We call the block and inline
 * parsers ourselves, make our own DOM, and leave the options `html` and `linkify` off.
 */
const UNUSED = {
  "renderer.ts": "class Renderer {}",
  "parser_core.ts": "class ParserCore {}",
  "rules_core/linkify.ts": "",
  "rules_core/replacements.ts": "",
  "rules_core/smartquotes.ts": "",
  "common/html_blocks.ts": "",
  "common/html_re.ts": "",
  "rules_block/html_block.ts": neverMatches("html_block"),
  "rules_inline/html_inline.ts": neverMatches("html_inline"),
  "rules_inline/linkify.ts": neverMatches("linkify"),
};

/** A Vite plugin that leaves them out. markdown-it's constructor names them all, so no bundler can. */
export function trimMarkdownIt() {
  return {
    name: "trim-markdown-it",
    transform: {
      filter: { id: /markdown-it\/dist\/markdown-it\.mjs$/ },
      handler(code) {
        for (const [file, standIn] of Object.entries(UNUSED)) {
          const start = code.indexOf(`//#region src/${file}\n`);
          if (start < 0) this.error(`markdown-it no longer has ${file}. Update scripts/trim-markdown-it.js.`);
          code = code.slice(0, start) + standIn + code.slice(code.indexOf("//#endregion", start));
        }
        return { code, map: null };
      },
    },
  };
}
