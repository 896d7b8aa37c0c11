import { Visitor } from "vite";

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
        const pieces = [];
        new Visitor({
          TaggedTemplateExpression({ tag, quasi }) {
            if (!Object.hasOwn(SQUEEZE, tag.name)) return;
            for (const { start, value } of quasi.quasis) {
              pieces.push({ at: code.indexOf(value.raw, start), raw: value.raw, squeeze: SQUEEZE[tag.name] });
            }
          },
        }).visit(this.parse(code));
        // From the end, so that the earlier positions stay true.
        for (const { at, raw, squeeze } of pieces.sort((a, b) => b.at - a.at)) {
          code = code.slice(0, at) + squeeze(raw) + code.slice(at + raw.length);
        }
        return { code, map: null };
      },
    },
  };
}
