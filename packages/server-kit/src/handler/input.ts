// Reads a request's query and body.
import * as v from "valibot";
import { isPlainObject, parseJson } from "../../../transport/src/protocol/json.js";
import { MAX_BODY_BYTES } from "../../../transport/src/protocol/limits.js";
import type { Placement } from "../../../transport/src/protocol/operations.js";
import { idSchema } from "../../../transport/src/protocol/requests.js";
import { parseRequest } from "../runtime/parse.js";
import { refusal } from "../runtime/refusal.js";

const NUMBERS = new Set(["limit", "generation"]);
const placementSchema = v.object({ surface: v.optional(idSchema), workspace: v.optional(idSchema) });

export function readQuery(url: URL): { placement: Placement; fields: Record<string, unknown> } {
  const { surface, workspace, ...fields } = Object.fromEntries(
    [...url.searchParams].map(([name, text]) => [
      name,
      NUMBERS.has(name) && /^\d+$/.test(text) ? Number(text) : text,
    ]),
  );
  return { placement: parseRequest(placementSchema, { surface, workspace }), fields };
}

export async function readBody(request: Request): Promise<Record<string, unknown>> {
  const bytes = await readBytes(request);
  if (bytes.size === 0) return {};
  // A form on another site cannot send this type.
  if (!/^application\/json\s*(;|$)/i.test(request.headers.get("content-type") ?? "")) {
    throw refusal("unsupported_media_type", "The body must be JSON. Send Content-Type: application/json.");
  }
  const body = parseJson(decode(await bytes.arrayBuffer()));
  if (isPlainObject(body)) return body;
  throw refusal(
    "invalid_request",
    "The body is not a valid JSON object. Send one, as JSON.stringify writes it.",
  );
}

async function readBytes({ body, headers }: Request): Promise<Blob> {
  requireSmall(Number(headers.get("content-length")));
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  const reader = body?.getReader();
  let size = 0;
  while (reader) {
    const { done, value } = await reader.read().catch(() => {
      throw refusal("invalid_request", "The body broke off before its end. Send the request again.");
    });
    if (done) break;
    requireSmall((size += value.length));
    chunks.push(value);
  }
  return new Blob(chunks);
}

function requireSmall(size: number): void {
  if (size > MAX_BODY_BYTES) throw refusal("body_too_large", "The body is over 1 MB. Send less at a time.");
}

function decode(bytes: ArrayBuffer): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw refusal("invalid_request", "The body is not valid UTF-8. Encode it as UTF-8.");
  }
}
