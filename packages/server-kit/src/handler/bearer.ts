import { fromBase64Url } from "../../../transport/src/protocol/base64url.js";
import { BEARER_PREFIX } from "../../../transport/src/protocol/frames.js";
import { refusal } from "../runtime/refusal.js";

export function bearerOf(headers: Headers): string | undefined {
  return /^Bearer +(.+)$/i.exec(headers.get("authorization") ?? "")?.[1];
}

export function subprotocolsOf(header: string | null | undefined): string[] {
  return header?.split(",").map((name) => name.trim()) ?? [];
}

/** A browser cannot set a socket's headers, so its token comes as a subprotocol. This moves it back. */
export function withBearer(upgrade: Request): Request {
  const offered = subprotocolsOf(upgrade.headers.get("sec-websocket-protocol"));
  const encoded = offered.find((name) => name.startsWith(BEARER_PREFIX))?.slice(BEARER_PREFIX.length);
  if (encoded === undefined) return upgrade;
  const headers = new Headers(upgrade.headers);
  try {
    headers.set("authorization", `Bearer ${fromBase64Url(encoded)}`);
  } catch {
    throw refusal("invalid_request", `The subprotocol must be "${BEARER_PREFIX}" and a token in base64url.`);
  }
  return new Request(upgrade.url, { headers });
}
