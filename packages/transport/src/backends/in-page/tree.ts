// Every turn that has begun, with the branches that edits and regenerations make.
import type { Turn } from "../../protocol/conversation.js";
import { failure } from "../problems.js";

export class Tree {
  readonly #turns = new Map<string, Turn>();
  /** By the parent's id, oldest first. */
  readonly #children = new Map<string | null, string[]>();

  get(turnId: string): Turn {
    const turn = this.#turns.get(turnId);
    if (turn) return { ...turn, siblingIds: this.#children.get(turn.parentTurnId) ?? [] };
    throw failure("turn_not_found", "This conversation has no such turn.", 404);
  }

  /** Returns the turn with its place filled in. */
  add(turn: Turn, parentTurnId: string | null): Turn {
    const depth = parentTurnId === null ? 0 : this.get(parentTurnId).depth + 1;
    this.#children.set(parentTurnId, [...(this.#children.get(parentTurnId) ?? []), turn.turnId]);
    return this.put({ ...turn, parentTurnId, depth });
  }

  put(turn: Turn): Turn {
    this.#turns.set(turn.turnId, turn);
    return this.get(turn.turnId);
  }

  /** The turns up to and including this one, oldest first. */
  pathTo(turnId: string | null): Turn[] {
    const path: Turn[] = [];
    for (let id = turnId; id !== null; id = path.at(-1)?.parentTurnId ?? null) path.push(this.get(id));
    return path.reverse();
  }

  /** Where the branch through this turn ends, by the newest child at each step. */
  leafOf(turnId: string): string {
    let leaf = this.get(turnId).turnId;
    for (let child; (child = this.#children.get(leaf)?.at(-1));) leaf = child;
    return leaf;
  }
}
