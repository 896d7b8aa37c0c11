import type { JsonObject } from "../../../transport/src/protocol/json.js";
import type { SendInput } from "../../../transport/src/protocol/operations.js";
import { refusal } from "../runtime/refusal.js";
import type { Desk } from "./desk.js";

/** The message with only the `data` that the server has declared. */
export async function declaredData(
  { data: schema }: Desk,
  { data, ...message }: SendInput,
): Promise<SendInput> {
  if (!schema || data === undefined) return message;
  const result = await schema["~standard"].validate(data);
  if (!result.issues) return { ...message, data: result.value as JsonObject };
  const [issue] = result.issues;
  const path = (issue?.path ?? []).map((step) => String(typeof step === "object" ? step.key : step));
  const fault = `"${["data", ...path].join(".")}" does not fit the server's schema: ${issue?.message}`;
  throw refusal("invalid_request", fault.slice(0, 300));
}
