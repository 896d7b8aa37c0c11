import { BlockStream } from "./block-stream.js";

/** The most that one task reads, so that a huge text cannot hold the page. */
const SLICE_LENGTH = 32_000;
const SLICE_LINES = 1000;
/** A tail longer than this, such as one endless paragraph, is not parsed again for every chunk. */
const COSTLY_TAIL = 8000;
const TAIL_LENGTH_PER_MS = 400;
/** How much is read between two looks at what the text has built. Most answers end before the first. */
const CHECK_EVERY = 16_000;

/** Feeds a stream from the successive values of one string, which mostly grow at their end. */
export class Reader {
  stream: BlockStream = new BlockStream();
  /** The text that came after it had stopped, which is left unparsed. */
  rest = "";
  #read = "";
  #checkedAt = 0;
  #stopped = false;

  /** How long to let chunks gather before reading `text`, so that their cost keeps to a share of the time. */
  delayFor(text: string): number {
    const { tailLength } = this.stream;
    return tailLength > COSTLY_TAIL && this.#isExtendedBy(text) ? tailLength / TAIL_LENGTH_PER_MS : 0;
  }

  /** Reads one slice further, or from the start if the text was replaced. True once it is all read. */
  read(text: string): boolean {
    if (!this.#isExtendedBy(text)) this.restart();
    const start = this.#read.length;
    if (this.#stopped) {
      this.rest = text.slice(start);
      return true;
    }
    // The tail is parsed again with each slice. Taking at least as much again keeps the total linear.
    const end = Math.max(sliceEnd(text, start), start + this.stream.tailLength);
    this.stream.write(text.slice(start, end));
    this.#read = text.slice(0, end);
    return end >= text.length;
  }

  /** Parses no further if the text has built too much. That is costly to ask, so it is seldom asked. */
  stopIf(isTooMuch: () => boolean): void {
    if (this.#read.length < this.#checkedAt + CHECK_EVERY) return;
    this.#checkedAt = this.#read.length;
    this.#stopped = isTooMuch();
  }

  restart(): void {
    this.stream = new BlockStream();
    this.#read = this.rest = "";
    this.#checkedAt = 0;
    this.#stopped = false;
  }

  // Much faster than startsWith() on a long text.
  #isExtendedBy(text: string): boolean {
    return text.slice(0, this.#read.length) === this.#read;
  }
}

function sliceEnd(text: string, start: number): number {
  let end = start;
  for (let lines = 0; lines < SLICE_LINES && end < text.length; lines++) {
    end = text.indexOf("\n", end) + 1 || text.length;
  }
  return Math.min(end, start + SLICE_LENGTH);
}
