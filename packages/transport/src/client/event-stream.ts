import { createParser } from "eventsource-parser";
import type { SubscribeFrame } from "../protocol/frames.js";
import { request, toAssistantError, type Site } from "./http.js";
import { connectionLost, receive, type Wire, type WireListener } from "./wire.js";

export interface StreamRequest {
  site: Site;
  token: string | undefined;
  subscriptions: SubscribeFrame[];
}

/** Server-sent events go one way, so every change of subscriptions is a new request. */
export function openEventStream(wanted: () => StreamRequest, listener: WireListener): Wire {
  let abort = new AbortController();

  async function read(signal: AbortSignal): Promise<void> {
    // Changes made together share one request.
    await Promise.resolve();
    if (signal.aborted) return;
    const { site, token, subscriptions } = wanted();
    let problem = connectionLost;
    try {
      const response = await request(
        site,
        "/events",
        { method: "POST", body: { subscriptions }, signal },
        { token },
      );
      const parser = createParser({ onEvent: ({ data }) => signal.aborted || receive(data, listener) });
      const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
      for (let text; (text = (await reader?.read())?.value) !== undefined;) parser.feed(text);
    } catch (error) {
      ({ problem } = toAssistantError(site, error));
    }
    if (!signal.aborted) listener.ended(problem);
  }

  function reopen(): void {
    abort.abort();
    abort = new AbortController();
    void read(abort.signal);
  }

  reopen();
  return { send: reopen, close: () => abort.abort() };
}
