import type { JsonObject } from "../../../transport/src/protocol/json.js";
import type { SendInput } from "../../../transport/src/protocol/operations.js";
import { misfit } from "../runtime/parse.js";
import type { Desk } from "./desk.js";

/** The message with only the `data` that the server has declared. */
export async function declaredData(
  { data: schema }: Desk,
  { data, ...message }: SendInput,
): Promise<SendInput> {
  if (!schema || data === undefined) return message;
  const result = await schema["~standard"].validate(data);
  if (result.issues) throw misfit("data", result.issues[0]);
  return { ...message, data: result.value as JsonObject };
}
