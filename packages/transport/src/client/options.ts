import type { Placement } from "../protocol/operations.js";

/** The part of a WebSocket that we use, which the `ws` package has too. */
export interface SocketLike {
  send(data: string): void;
  close(): void;
  addEventListener(type: "open" | "close" | "error", listener: () => void): void;
  addEventListener(type: "message", listener: (event: { data: unknown }) => void): void;
}

export interface ApiOptions extends Placement {
  /** Where the server is mounted. "/assistant" unless given. */
  endpoint?: string;
  /**
   * "auto" uses the page's own cookies, and else becomes an anonymous visitor. "cookie" sends cookies
   * to another origin too. "token" uses `getToken`, and is the default where that is given.
   */
  auth?: "auto" | "cookie" | "token";
  /** Asked before the first request, and again after a 401. */
  getToken?: () => Promise<string | null | undefined> | string | null | undefined;
  /** Takes the place of `fetch`. */
  request?: (url: string, init: RequestInit) => Promise<Response>;
  /** For Node 20, which has none of its own. Without one, server-sent events are used. */
  WebSocket?: new (url: string, protocols: string[]) => SocketLike;
}
