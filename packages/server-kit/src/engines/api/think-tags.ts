const OPEN = "<think>";
const CLOSE = "</think>";

/**
 * Separates the reasoning that open models put between think tags from the answer, wherever chunks end.
 * A tag counts only before the answer has begun, so an answer may talk about one.
 */
export class ThinkTags {
  readonly #emit: (role: "assistant" | "thinking", text: string) => void;
  #place: "before" | "opened" | "inside" | "answer" = "before";
  /** What may be the start of a tag. */
  #held = "";
  /** Leading white space, which is the answer's only if no tag comes. */
  #blank = "";
  #sawTag = false;

  constructor(emit: (role: "assistant" | "thinking", text: string) => void) {
    this.#emit = emit;
  }

  write(chunk: string): void {
    if (this.#place === "answer") return this.#emit("assistant", chunk);
    let rest = this.#held + chunk;
    this.#held = "";
    while (rest) rest = this.#place === "before" ? this.#readBefore(rest) : this.#readInside(rest);
  }

  end(): void {
    if (this.#held && this.#place === "before") this.#beginAnswer(this.#held);
    else if (this.#held) this.#emit("thinking", this.#held);
    this.#held = "";
  }

  /** Like `#readInside`, returns what is left to read. */
  #readBefore(text: string): string {
    const rest = text.trimStart();
    this.#blank += text.slice(0, text.length - rest.length);
    if (rest.startsWith(OPEN)) {
      this.#place = "opened";
      this.#sawTag = true;
      return rest.slice(OPEN.length);
    }
    if (OPEN.startsWith(rest)) this.#held = rest;
    else this.#beginAnswer(rest);
    return "";
  }

  #readInside(chunk: string): string {
    const text = this.#place === "opened" ? chunk.trimStart() : chunk;
    if (text) this.#place = "inside";
    const close = text.indexOf(CLOSE);
    if (close >= 0) {
      this.#emit("thinking", text.slice(0, close));
      this.#place = "before";
      return text.slice(close + CLOSE.length);
    }
    const bracket = text.lastIndexOf("<");
    const end = bracket >= 0 && CLOSE.startsWith(text.slice(bracket)) ? bracket : text.length;
    this.#emit("thinking", text.slice(0, end));
    this.#held = text.slice(end);
    return "";
  }

  #beginAnswer(text: string): void {
    this.#place = "answer";
    this.#emit("assistant", this.#sawTag ? text : this.#blank + text);
  }
}
