// Reads a request's query and body.
import * as v from "valibot";
import { isPlainObject, parseJson } from "../../../transport/src/protocol/json.js";
import { MAX_BODY_BYTES } from "../../../transport/src/protocol/limits.js";
import type { Placement } from "../../../transport/src/protocol/operations.js";
import { isAssistantError } from "../../../transport/src/protocol/problem.js";
import { idSchema } from "../../../transport/src/protocol/requests.js";
import { parseRequest } from "../runtime/parse.js";
import { refusal } from "../runtime/refusal.js";

const NOT_TEXT = new Set(["limit", "generation", "archived"]);
const placementSchema = v.object({ surface: v.optional(idSchema), workspace: v.optional(idSchema) });

export function readQuery(url: URL): { placement: Placement; fields: Record<string, unknown> } {
  const { surface, workspace, ...fields } = Object.fromEntries(
    [...url.searchParams].map(([name, text]) => [
      name,
      NOT_TEXT.has(name) ? (parseJson(text) ?? text) : text,
    ]),
  );
  return { placement: parseRequest(placementSchema, { surface, workspace }), fields };
}

export async function readBody(request: Request): Promise<Record<string, unknown>> {
  requireSmall(Number(request.headers.get("content-length")));
  const text = await readText(request).catch((error: unknown) => {
    if (isAssistantError(error)) throw error;
    throw refusal("invalid_request", "The body broke off, or is not UTF-8. Send all of it, as UTF-8.");
  });
  if (text === "") return {};
  // A form on another site cannot send this type.
  if (!/^application\/json\s*(;|$)/i.test(request.headers.get("content-type") ?? "")) {
    throw refusal("unsupported_media_type", "The body must be JSON. Send Content-Type: application/json.");
  }
  const body = parseJson(text);
  if (isPlainObject(body)) return body;
  throw refusal(
    "invalid_request",
    "The body is not a valid JSON object. Send one, as JSON.stringify writes it.",
  );
}

/** Stops reading at the limit, whatever length the request declared. */
async function readText({ body }: Request): Promise<string> {
  const reader = body?.getReader();
  const decoder = new TextDecoder("utf-8", { fatal: true });
  let text = "";
  let size = 0;
  for (let bytes; (bytes = (await reader?.read())?.value as Uint8Array | undefined);) {
    requireSmall((size += bytes.length));
    text += decoder.decode(bytes, { stream: true });
  }
  return text + decoder.decode();
}

function requireSmall(size: number): void {
  if (size > MAX_BODY_BYTES) throw refusal("body_too_large", "The body is over 1 MB. Send less at a time.");
}
