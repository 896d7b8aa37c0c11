import { onTestFinished } from "vitest";
import { WebSocket } from "ws";
import { until } from "../../../server-kit/src/test/site.js";
import { retainConversation, type RetainOptions } from "../index.js";

const adasToken = () => "key-ada";

/** Retains a conversation as ada, until the test ends. */
export function retain({ endpoint }: { endpoint: string }, options: RetainOptions = {}) {
  const reader = retainConversation({
    endpoint,
    conversationId: "chat",
    getToken: adasToken,
    WebSocket,
    ...options,
  });
  onTestFinished(() => reader.release());
  return reader;
}

export function connected(reader, state = "live") {
  return until(() => {
    const connection = reader.$connection.get();
    if (connection.state !== state) throw new Error(JSON.stringify(connection));
    return connection;
  });
}

/** A `request` that lets the test stand in for the next sends, one each. */
export function interceptor() {
  const line = {
    calls: [] as string[],
    sends: [],
    next: [] as ((pass: () => Promise<Response>) => Promise<Response>)[],
    down: false,
    async request(url: string, init: RequestInit) {
      if (line.down) throw new TypeError("fetch failed");
      line.calls.push(`${init.method} ${new URL(url).pathname.replace("/assistant", "")}`);
      const pass = () => fetch(url, init);
      if (!url.endsWith("/messages")) return pass();
      line.sends.push(JSON.parse(init.body as string));
      return (line.next.shift() ?? pass)(pass);
    },
  };
  return line;
}

export const drop = () => Promise.reject(new TypeError("fetch failed"));
export const refuse = async () => Response.json({ code: "rate_limited", detail: "Wait." }, { status: 429 });
