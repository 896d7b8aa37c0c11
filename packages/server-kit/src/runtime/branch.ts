import type { Turn } from "../../../transport/src/protocol/conversation.js";
import type { ReadTransaction } from "../storage/contract.js";
import { range, turnKey, type TurnRecord } from "./records.js";

const BATCH = 200;

/** Up to `limit` turns that end with `last`, oldest first. */
export async function readBranch(
  tx: ReadTransaction,
  last: Pick<Turn, "turnId" | "depth"> | null,
  limit: number,
): Promise<TurnRecord[]> {
  if (!last) return [];
  const branch: TurnRecord[] = [];
  let wanted: string | null = last.turnId;
  // The bound is exclusive, so it lies just past the last turn's key.
  let before = `${turnKey(last)} `;
  while (wanted !== null && branch.length < limit) {
    const rows = await range(tx, "turns", {
      before,
      reverse: true,
      limit: Math.min(limit - branch.length, BATCH),
    });
    if (rows.length === 0)
      throw new Error(`Turn ${wanted} is missing from storage. Restore it from a backup.`);
    for (const { id, value } of rows) {
      before = id;
      if (value.turn.turnId !== wanted) continue;
      branch.push(value);
      wanted = value.turn.parentTurnId;
    }
  }
  return branch.reverse();
}
