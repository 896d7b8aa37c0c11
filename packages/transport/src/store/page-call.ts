import type { Json, JsonObject } from "../protocol/json.js";
import { MAX_REASON_LENGTH } from "../protocol/limits.js";
import { AssistantError, messageOf, type Problem } from "../protocol/problem.js";
import { latestCalls } from "./calls.js";
import { isRefusal, problemOf } from "./outgoing.js";
import type { State } from "./state.js";

/** Written as a method, so that a function may declare the narrower input that the server has checked. */
export type PageTool = {
  run(input: JsonObject, call: { callId: string; signal: AbortSignal }): unknown;
}["run"];

type Ending = { result: Json } | { error: string };

/** The tab that the person looks at should be the one that acts. */
const HIDDEN_DELAY_MS = 1000;
const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 5000;
/** Once the tools are released, no news may come that would end the trying. */
const TRIES_AFTER_RELEASE = 5;
/** The call is another page's, another person's, or over. */
const NOT_OURS = ["call_claimed", "call_settled", "call_not_found", "forbidden", "conversation_deleted"];

/** One page's attempt at one call: claim it, run it, and report. */
export class PageCall {
  readonly #state: State;
  readonly #released: AbortSignal;
  readonly #era: number;
  readonly #names: { conversationId: string; generation?: number; callId: string; claimId: string };

  constructor(state: State, callId: string, released: AbortSignal) {
    const { conversationId, generation, page } = state;
    this.#state = state;
    this.#released = released;
    this.#era = state.era;
    this.#names = { conversationId, generation, callId, claimId: page.createId() };
  }

  /** Never rejects. */
  async run(tool: PageTool): Promise<void> {
    const { backend, page, $problem } = this.#state;
    if (page.isHidden?.()) await this.#pause(HIDDEN_DELAY_MS);
    if (this.#released.aborted) return;
    try {
      const claim = await this.#persist(() => backend.claimCall?.(this.#names));
      if (claim && this.#isOpen())
        await this.#report(await this.#invoke(tool, claim.arguments as JsonObject));
    } catch (error) {
      const problem = problemOf(error);
      if (this.#isOpen() && !NOT_OURS.includes(problem.code)) $problem.set(problem);
    }
  }

  async #invoke(tool: PageTool, input: JsonObject): Promise<Ending> {
    const abort = new AbortController();
    const stop = this.#state.$snapshot.listen(() => this.#isOpen() || abort.abort());
    try {
      return resultOf(await tool(input, { callId: this.#names.callId, signal: abort.signal }));
    } catch (error) {
      return failure(messageOf(error));
    } finally {
      stop();
    }
  }

  async #report(ending: Ending): Promise<void> {
    const settle = (how: Ending): Promise<unknown> =>
      this.#persist(() => this.#state.backend.settleCall?.({ ...this.#names, ...how }));
    try {
      await settle(ending);
    } catch (error) {
      const { status, detail } = problemOf(error);
      if (status !== 400 && status !== 413) throw error;
      await settle(unusable(detail));
    }
  }

  /** Both requests carry the claim's id, so a repeat is safe. Undefined once the call is over. */
  async #persist<Result>(request: () => Promise<Result> | undefined): Promise<Result | undefined> {
    for (let tries = 1; this.#isOpen(); tries++) {
      try {
        const answer = request();
        if (answer) return await answer;
        throw new AssistantError({
          code: "unsupported",
          detail: "This backend has no page tools.",
          status: 400,
        });
      } catch (error) {
        const problem = problemOf(error);
        if (!mayPass(problem) || (this.#released.aborted && tries >= TRIES_AFTER_RELEASE)) throw error;
        const pause = Math.min(FIRST_PAUSE_MS * 2 ** (tries - 1), LONGEST_PAUSE_MS);
        await this.#pause(Math.max(pause, (problem.retryAfter ?? 0) * 1000));
      }
    }
    return undefined;
  }

  #isOpen(): boolean {
    const { era, $snapshot } = this.#state;
    const call = latestCalls($snapshot.get()).find(({ callId }) => callId === this.#names.callId);
    return era === this.#era && (call?.status === "waiting" || call?.status === "running");
  }

  #pause(ms: number): Promise<void> {
    return new Promise((due) => this.#state.page.after(ms, due));
  }
}

function mayPass(problem: Problem): boolean {
  return !isRefusal(problem) || problem.status === 429 || (problem.status ?? 0) >= 500;
}

function resultOf(output: unknown): Ending {
  try {
    return { result: JSON.parse(JSON.stringify(output) ?? "null") as Json };
  } catch (error) {
    return unusable(messageOf(error));
  }
}

function unusable(cause: string): Ending {
  return failure(`It ran and may have taken effect, but its result is unusable: ${cause}`);
}

function failure(message: string): Ending {
  return { error: message.slice(0, MAX_REASON_LENGTH) };
}
