// The one connection that an actor's subscriptions to an endpoint share. It is never tried twice.
import type { Notice } from "../protocol/conversation.js";
import type { ConversationEvent } from "../protocol/events.js";
import type { ServerFrame, SubscribeFrame } from "../protocol/frames.js";
import type { Problem } from "../protocol/problem.js";
import { openEventStream } from "./event-stream.js";
import type { Site } from "./http.js";
import type { Identity } from "./session.js";
import { openSocket } from "./socket.js";
import type { Wire, WireListener } from "./wire.js";

export interface Member {
  conversationId: string | undefined;
  cursor(): string | undefined;
  event(event: ConversationEvent): void;
  notice(notice: Notice): void;
  heartbeat(cursor: string): void;
  /** It is no longer a member. */
  lost(problem: Problem): void;
}

export interface Membership {
  leave(): void;
  /** Gives up the connection as dead, for every member. */
  drop(problem: Problem): void;
}

interface Seat {
  site: Site;
  identity: Identity;
  member: Member;
  confirmed?: boolean;
}

type Link = (seat: Seat) => Membership;

export function joinLink(site: Site, identity: Identity, member: Member): Membership {
  const { shared } = site.page;
  const key = `link:${JSON.stringify([site.endpoint, site.auth, identity.actorKey])}`;
  if (!shared.has(key))
    shared.set(
      key,
      createLink(() => shared.delete(key)),
    );
  return (shared.get(key) as Link)({ site, identity, member });
}

function createLink(onClosed: () => void): Link {
  const seats = new Map<string, Seat>();
  const listener: WireListener = { frame: onFrame, ended };
  let wire: Wire | null = null;
  /** Until a socket has carried a subscription, its failure is put down to its being a socket. */
  let carrier: "untriedSocket" | "socket" | "stream" = "untriedSocket";
  let newest: Seat;
  let joined = 0;

  function frameOf(id: string, { site, identity, member }: Seat): SubscribeFrame {
    const { surface, workspace } = site.options;
    const { conversationId } = member;
    return {
      type: "subscribe",
      id,
      conversationId,
      cursor: member.cursor(),
      actorKey: identity.actorKey,
      surface,
      workspace,
    };
  }

  function useStream(): void {
    wire?.close();
    carrier = "stream";
    const subscriptions = (): SubscribeFrame[] => [...seats].map(([id, seat]) => frameOf(id, seat));
    wire = openEventStream(
      () => ({ site: newest.site, token: newest.identity.token, subscriptions: subscriptions() }),
      listener,
    );
  }

  function onFrame(frame: ServerFrame): void {
    if (frame.type === "event") return seats.get(frame.id)?.member.event(frame.event);
    if (frame.type === "notice") return seats.get(frame.id)?.member.notice(frame.notice);
    if (frame.type === "closed")
      return frame.id === undefined ? ended(frame.problem) : refused(frame.id, frame.problem);
    for (const { id, cursor } of frame.cursors) {
      const seat = seats.get(id);
      if (!seat) continue;
      if (carrier === "untriedSocket") carrier = "socket";
      seat.confirmed = true;
      seat.member.heartbeat(cursor);
    }
  }

  function refused(id: string, problem: Problem): void {
    const seat = seats.get(id);
    if (!seat) return;
    // A request has just been let in as this actor, so the socket lacks a header or a session.
    const unrecognised = problem.code === "unauthenticated" || problem.code === "actor_changed";
    if (unrecognised && !seat.confirmed && carrier !== "stream") return useStream();
    remove(id);
    seat.member.lost(problem);
  }

  function ended(problem: Problem): void {
    if (carrier === "untriedSocket" || problem.code === "resubscribe") useStream();
    else drop(problem);
  }

  function drop(problem: Problem): void {
    const lost = [...seats];
    for (const [id] of lost) remove(id);
    for (const [, { member }] of lost) member.lost(problem);
  }

  function remove(id: string): void {
    if (!seats.delete(id) || seats.size > 0) return;
    wire?.close();
    onClosed();
  }

  return (seat) => {
    const id = String(++joined);
    seats.set(id, (newest = seat));
    wire ??= openSocket(seat.site, seat.identity.token, listener);
    if (wire) wire.send(frameOf(id, seat));
    else useStream();
    return {
      drop,
      leave() {
        if (seats.has(id) && seats.size > 1) wire?.send({ type: "unsubscribe", id });
        remove(id);
      },
    };
  };
}
