import type { OfferedTool } from "../contract.js";
import { callsIn, MARKERS, type WrittenCall } from "./written-calls.js";

/** How an answer that is nothing but calls begins, white space aside. */
const STARTS = [...MARKERS, ...["", "```", "```json"].flatMap((fence) => [`${fence}{`, `${fence}[{`])];
const LONGEST_MARKER = Math.max(...MARKERS.map(({ length }) => length));
/** The runtime's limit on output does not see what is held here. */
const MOST_HELD = 1_000_000;

/** Holds back text from where a written call may begin, until the response's end shows whether it is one. */
export class TextCalls {
  readonly #tools: OfferedTool[];
  readonly #emit: (text: string) => void;
  #place: "start" | "prose" | "call" = "start";
  #held = "";

  constructor(tools: OfferedTool[], emit: (text: string) => void) {
    this.#tools = tools;
    this.#emit = emit;
  }

  write(chunk: string): void {
    this.#held += chunk;
    if (this.#place === "start") this.#readStart();
    if (this.#place === "prose") this.#readProse();
    if (this.#held.length <= MOST_HELD) return;
    this.#place = "prose";
    this.#release(this.#held.length);
  }

  /** What is held becomes calls, or else text after all. */
  end(finished: boolean): WrittenCall[] {
    const calls = finished && this.#place === "call" ? callsIn(this.#held, this.#tools) : [];
    if (calls.length === 0) this.#release(this.#held.length);
    return calls;
  }

  #readStart(): void {
    const start = this.#held.replace(/\s/g, "");
    if (STARTS.some((one) => start.startsWith(one))) this.#place = "call";
    else if (!STARTS.some((one) => one.startsWith(start))) this.#place = "prose";
  }

  #readProse(): void {
    const held = this.#held;
    for (const { index } of held.matchAll(/[<[]/g)) {
      const rest = held.slice(index, index + LONGEST_MARKER);
      if (MARKERS.some((marker) => rest.startsWith(marker))) this.#place = "call";
      if (this.#place === "call" || MARKERS.some((marker) => marker.startsWith(rest)))
        return this.#release(index);
    }
    this.#release(held.length);
  }

  #release(length: number): void {
    this.#emit(this.#held.slice(0, length));
    this.#held = this.#held.slice(length);
  }
}
