import type { Snapshot } from "./conversation.js";

/** Adds an older page, but only one that joins the first loaded turn. */
export function prependPage(snapshot: Snapshot, page: Snapshot): Snapshot {
  const parentId = snapshot.conversationLog[0]?.parentTurnId;
  if (!parentId || page.generation !== snapshot.generation) return snapshot;
  const joint = page.conversationLog.findLastIndex((turn) => turn.turnId === parentId);
  if (joint < 0) return snapshot;
  return {
    ...snapshot,
    conversationLog: [...page.conversationLog.slice(0, joint + 1), ...snapshot.conversationLog],
    pagination: page.pagination,
  };
}

/** The fresh snapshot, with those of its ancestors that were loaded and can no longer change. */
export function keepOlderTurns(loaded: Snapshot, fresh: Snapshot): Snapshot {
  const parentId = fresh.conversationLog[0]?.parentTurnId;
  const parent = loaded.conversationLog.findLast((turn) => turn.turnId === parentId);
  // A turn last seen at work has ended since, in a way that neither snapshot holds.
  return parent?.status === "working" || parent?.status === "waiting" ? fresh : prependPage(fresh, loaded);
}
