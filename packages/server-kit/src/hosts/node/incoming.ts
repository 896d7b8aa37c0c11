import type { IncomingMessage } from "node:http";

/** The handler reads the real host from the headers. */
export const BASE_URL = "http://localhost";

export function headersOf(req: IncomingMessage): Headers {
  return new Headers(
    Object.entries(req.headers).map(([name, value]): [string, string] => [name, String(value)]),
  );
}
