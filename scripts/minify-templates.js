import { Visitor } from "vite";
import { editCode } from "./edit-code.js";

const SQUEEZE = {
  css: (text) =>
    text
      .replace(/\/\*.*?\*\//gs, "")
      .replace(/\s+/g, " ")
      .replace(/ ?([{};,]) ?/g, "$1")
      .replaceAll(": ", ":")
      .replaceAll(";}", "}"),
  // One space stays, since between inline elements it shows.
  html: (text) => text.replace(/\s*\n\s*/g, " "),
};

/** A Vite plugin that takes the indents and comments out of our Lit templates, which a minifier leaves. */
export function minifyTemplates() {
  return {
    name: "minify-templates",
    transform: {
      filter: { id: /packages\/elements\/src\/.*\.ts$/ },
      handler(code) {
        const edits = [];
        new Visitor({
          TaggedTemplateExpression({ tag, quasi }) {
            if (!Object.hasOwn(SQUEEZE, tag.name)) return;
            for (const { start, value } of quasi.quasis) {
              const at = code.indexOf(value.raw, start);
              edits.push({ start: at, end: at + value.raw.length, text: SQUEEZE[tag.name](value.raw) });
            }
          },
        }).visit(this.parse(code));
        return { code: editCode(code, edits), map: null };
      },
    },
  };
}
