import { Visitor } from "vite";
import { editCode } from "./edit-code.js";

/** All that a client reads of an operation. It is the server that checks the input. */
const CLIENT_FIELDS = ["method", "path", "output"];
const CLIENT = /client\/http\.ts$/;
const IMPORTS_TABLE = /import\s*{[^}]*\boperations\b[^}]*}\s*from\s*"[^"]*\/operations\.js"/;

/** A Vite plugin that leaves the other fields out of the table of operations, and so the request schemas. */
export function trimOperations() {
  return {
    name: "trim-operations",
    transform: {
      filter: { id: /packages\/.*\.ts$/, code: /\boperations\b/ },
      handler(code, id) {
        if (IMPORTS_TABLE.test(code) && !CLIENT.test(id)) {
          this.error(`In the script, operations have only ${CLIENT_FIELDS}. See scripts/trim-operations.js.`);
        }
        if (!id.endsWith("protocol/operations.ts")) return null;
        const edits = [];
        new Visitor({
          VariableDeclarator({ id, init }) {
            if (id.name !== "operations") return;
            for (const { value: row } of init.properties) {
              if (row?.type !== "ObjectExpression") continue;
              const kept = row.properties.filter(({ key }) => !key || CLIENT_FIELDS.includes(key.name));
              const fields = kept.map(({ start, end }) => code.slice(start, end));
              edits.push({ start: row.start, end: row.end, text: `{ ${fields.join()} }` });
            }
          },
        }).visit(this.parse(code));
        return { code: editCode(code, edits), map: null };
      },
    },
  };
}
