import { existsIn, immutableJSONPatch, parseJSONPointer, type JSONPatchDocument } from "immutable-json-patch";
import type { Json, JsonObject } from "../../protocol/json.js";
import { messageOf } from "../../protocol/problem.js";

const OPERATIONS: Json[] = ["add", "remove", "replace", "move", "copy", "test"];

/** A patch applies whole or not at all. One that does not is warned of, and the run goes on. */
export function patched(value: Json, patch: JsonObject[]): Json {
  const known = patch.filter(({ op = null }) => OPERATIONS.includes(op)) as unknown as JSONPatchDocument;
  try {
    return immutableJSONPatch<Json>(value, known, {
      // The library lets these pass, where RFC 6902 does not.
      before(document, operation) {
        const needed = "from" in operation ? operation.from : operation.op === "add" ? "" : operation.path;
        if (!existsIn(document, parseJSONPointer(needed))) throw new Error(`There is nothing at ${needed}.`);
        return {};
      },
    });
  } catch (error) {
    console.warn(`assistant-elements: an AG-UI patch was skipped. ${messageOf(error)}`);
    return value;
  }
}
