import type { ConversationEvent } from "../../../transport/src/protocol/events.js";
import { messageOf, type Problem } from "../../../transport/src/protocol/problem.js";
import { requireAllowed } from "./access.js";
import type { Context } from "./environment.js";
import { forReader } from "./goals/commands.js";
import type { LiveConversation } from "./live.js";
import { readPage } from "./reading.js";
import { safeError } from "./refusal.js";

export type Listener = (event: ConversationEvent) => void;

export interface SubscribeOptions {
  /** Resumes after this event. Without one, a snapshot comes first. */
  cursor?: string;
  /** Called if the runtime ends the subscription, as it does when access is lost. */
  onClosed?: (problem: Problem) => void;
}

/**
 * Resolves once the reader has caught up, to the function that ends it. A reader holds a cursor and
 * no queue, so one that falls behind costs no memory.
 */
export async function subscribe(
  live: LiveConversation,
  context: Context,
  listener: Listener,
  { cursor, onClosed }: SubscribeOptions,
): Promise<() => void> {
  const { settings } = live;
  const conversationId = live.key.id;
  let open = true;
  let catchingUp = true;
  const behind = (): boolean => open && (live.retired !== null || cursor !== live.feed.cursor);

  async function missed(): Promise<ConversationEvent[]> {
    // The last events of a draining server are still worth sending.
    const replay = cursor === undefined ? null : live.feed.since(cursor);
    if (replay?.length) return replay;
    const snapshot = forReader(settings, context, await readPage(live));
    return [{ type: "snapshot", cursor: snapshot.cursor, snapshot }];
  }

  async function catchUp(): Promise<void> {
    catchingUp = true;
    while (behind()) {
      const events = await missed();
      if (settings.authorize) await requireAllowed(settings, context, conversationId, "read");
      for (const event of events) if (open) deliver(event);
    }
    catchingUp = false;
  }

  function deliver(event: ConversationEvent): void {
    cursor = event.cursor;
    try {
      // The live copy holds these same objects, so a listener gets its own.
      listener(event.type === "delta" ? event : structuredClone(event));
    } catch (error) {
      settings.log({
        level: "error",
        code: "listener_failed",
        message: messageOf(error),
        conversationId,
        error,
      });
    }
  }

  function wake(): void {
    if (catchingUp || !behind()) return;
    catchUp().catch((error) => {
      if (!open) return;
      end();
      onClosed?.(safeError(error, settings.log).problem);
    });
  }

  function end(): void {
    open = false;
    live.watchers.delete(wake);
  }

  await live.exclusive(async () => {});
  await catchUp();
  live.watchers.add(wake);
  wake();
  return end;
}
