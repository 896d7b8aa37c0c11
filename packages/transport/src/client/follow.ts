// Keeps one conversation's events coming, in order and without gaps, whatever the network does.
import { distance } from "../protocol/cursor.js";
import type { ConversationEvent } from "../protocol/events.js";
import { HEARTBEAT_MS } from "../protocol/limits.js";
import type { Problem } from "../protocol/problem.js";
import type { Connection, Observer, Subscription } from "../store/backend.js";
import { toAssistantError } from "./http.js";
import { joinLink, type Membership } from "./link.js";
import type { Session } from "./session.js";
import { connectionLost } from "./wire.js";

const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 15_000;
const SILENCE_MS = 2.5 * HEARTBEAT_MS;
const IDENTITY_MS = 2.5 * HEARTBEAT_MS;
const LATE_HEARTBEAT_MS = 1.25 * HEARTBEAT_MS;

/** With no `conversationId`, it follows the list of conversations. */
export function follow(
  session: Session,
  conversationId: string | undefined,
  observer: Observer,
): Subscription {
  const { site } = session;
  const { page } = site;
  let state: Connection["state"] = "connecting";
  let actorKey: string | null | undefined;
  let cursor: string | undefined;
  let membership: Membership | undefined;
  let stopTimer = (): void => {};
  /** Whatever an earlier attempt still brings is ignored. */
  let attempt = 0;
  let failures = 0;
  let heardAt: number | undefined;
  let identifiedAt = 0;
  let closed = false;

  async function start(): Promise<void> {
    const mine = halt();
    identifiedAt = page.now();
    try {
      const identity = await session.identify();
      if (mine !== attempt) return;
      setActor(identity.actorKey);
      if (conversationId === undefined) cursor ??= "0.0";
      if (cursor === undefined) {
        const snapshot = await session.call("read", { conversationId });
        if (mine === attempt) take({ type: "snapshot", cursor: snapshot.cursor, snapshot });
      }
      if (mine !== attempt) return;
      membership = joinLink(site, identity, {
        conversationId,
        cursor: () => cursor,
        event: take,
        notice: (notice) => observer.notice?.(notice),
        heartbeat,
        lost,
      });
      expectHeartbeat();
    } catch (error) {
      if (mine === attempt) failed(toAssistantError(site, error).problem);
    }
  }

  function halt(): number {
    stopTimer();
    membership?.leave();
    membership = undefined;
    return ++attempt;
  }

  function take(event: ConversationEvent): void {
    const ahead = distance(cursor ?? "", event.cursor);
    if (ahead <= 0) return;
    if (ahead !== 1 && event.type !== "snapshot") return retry(connectionLost, "quietly");
    cursor = event.cursor;
    observer.event(event);
  }

  function heartbeat(latest: string): void {
    if (!(distance(cursor ?? "", latest) <= 0)) return retry(connectionLost, "quietly");
    failures = 0;
    heardAt = page.now();
    expectHeartbeat();
    if (heardAt - identifiedAt >= IDENTITY_MS) confirmActor();
    if (state !== "live") report({ state: "live" });
  }

  /** A socket keeps the cookie that opened it, so only a new request shows that the page has another. */
  function confirmActor(): void {
    identifiedAt = page.now();
    session.identify().catch(() => {});
  }

  function expectHeartbeat(): void {
    stopTimer();
    stopTimer = page.after(SILENCE_MS, () => membership?.drop(connectionLost));
  }

  /** Asking the server who we are settles whether a lost subscription means lost access. */
  function lost(problem: Problem): void {
    if (problem.status === 401 || problem.code === "actor_changed") retry(problem);
    else failed(problem);
  }

  function failed(problem: Problem): void {
    const { code, status = 500 } = problem;
    // Once the endpoint has worked, a strange answer is a proxy's, as during a deployment.
    const passing =
      code === "rate_limited" || code === "actor_changed" || (code === "unexpected_response" && heardAt);
    if (passing || status >= 500 || status === 408) return retry(problem);
    halt();
    if (code === "unauthenticated" || code === "forbidden") setActor(null);
    report({ state: "refused", problem });
  }

  function retry(problem: Problem, manner?: "quietly"): void {
    halt();
    // Jitter spreads out the pages that one restart cut off.
    const pause = Math.min(FIRST_PAUSE_MS * 2 ** failures, LONGEST_PAUSE_MS) * (0.5 + page.random() / 2);
    stopTimer = page.after(pause + (problem.retryAfter ?? 0) * 1000, () => void start());
    // A live connection gets one try before anyone is told that it is offline.
    if (failures++ > 0 || state !== "live") report({ state: "offline", problem });
    else if (!manner) report({ state: "connecting" });
  }

  function report(connection: Connection): void {
    if (closed) return;
    state = connection.state;
    observer.connection(connection);
  }

  function setActor(next: string | null): void {
    if (next === actorKey) return;
    actorKey = next;
    cursor = undefined;
    observer.actor(next);
  }

  function onActorChange(next: string | null): void {
    // Nothing of an actor has been shown yet, so the attempt under way will do.
    if (!actorKey || next === actorKey) return;
    // First of all, so that no message of the actor before is left to go out as the new one.
    setActor(next);
    report({ state: "connecting" });
    if (!closed) void start();
  }

  function reconnect(): void {
    if (closed) return;
    // A socket that slept can be dead without saying so.
    if (state === "live" && page.now() - (heardAt ?? 0) > LATE_HEARTBEAT_MS) membership?.drop(connectionLost);
    if (state === "live") confirmActor();
    else void start();
  }

  const stopListening = page.onNetwork((change) => {
    if (change === "wake") return reconnect();
    if (state === "refused") return;
    membership?.drop(connectionLost);
    retry(connectionLost);
  });
  session.watchers.add(onActorChange);
  void start();

  return {
    reconnect,
    close() {
      closed = true;
      halt();
      stopListening();
      session.watchers.delete(onActorChange);
    },
  };
}
