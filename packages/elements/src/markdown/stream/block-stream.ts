import { parseBlocks, type Block, type ParsedBlocks, type References } from "./blocks.js";
import { advance, graft, type Bookmark } from "./bookmark.js";
import { decidedPart, markGrowing, openFence } from "./preview.js";

/** Parses a text that arrives in pieces, at a cost that depends on its unsettled tail and not on the whole. */
export class BlockStream {
  readonly references: References = Object.create(null) as References;
  /** Rises whenever `references` changes. */
  referencesVersion = 0;

  #bookmark: Bookmark = { preamble: [], open: [] };
  /** The complete lines after the bookmark, then the unfinished line. */
  #lines = "";
  #unfinished = "";
  #afterReturn = false;
  #inFence = false;
  /** Definitions in the tail, which later text may still change. */
  #unsettledReferences: References = {};

  get tailLength(): number {
    return this.#lines.length + this.#unfinished.length;
  }

  write(chunk: string): void {
    if (!chunk) return;
    const fresh = this.#afterReturn && chunk[0] === "\n" ? chunk.slice(1) : chunk;
    this.#afterReturn = chunk.endsWith("\r");
    const text = fresh.replace(/\r\n?/g, "\n").replaceAll("\0", "\ufffd");
    const complete = text.lastIndexOf("\n") + 1;
    if (complete > 0) {
      this.#lines += this.#unfinished + text.slice(0, complete);
      this.#unfinished = "";
      this.#settle();
    }
    this.#unfinished += text.slice(complete);
  }

  /** The blocks so far: exactly as written, or, while more is to come, without half-written syntax. */
  read(streaming: boolean): Block {
    if (!streaming) return this.#parse(this.#unfinished && `${this.#unfinished}\n`).root;
    const lastLine = decidedPart(this.#unfinished, this.#inFence);
    const { root, lineCount } = this.#parse(lastLine);
    markGrowing(root, lineCount, lastLine);
    return root;
  }

  #settle(): void {
    const { root, definitions, source, lineCount } = this.#parse("");
    this.#inFence = !!openFence(root, lineCount);
    const moved = advance({ root, definitions }, source);
    if (!moved) return;
    this.#bookmark = moved.bookmark;
    this.#lines = source.split("\n").slice(moved.line).join("\n");
    for (const { info, line } of definitions) if (line < moved.line) delete this.#unsettledReferences[info];
  }

  #parse(lastLine: string): ParsedBlocks & { source: string; lineCount: number } {
    const source = [...this.#bookmark.preamble, this.#lines + lastLine].join("\n");
    const parsed = parseBlocks(source);
    graft(parsed.root, this.#bookmark);
    this.#define(parsed.references);
    return { ...parsed, source, lineCount: source.split("\n").length - (source.endsWith("\n") ? 1 : 0) };
  }

  // The first definition of a label wins.
  #define(found: References): void {
    const before = this.#unsettledReferences;
    for (const label in before) delete this.references[label];
    const entries = Object.entries(found).filter(([label]) => !(label in this.references));
    this.#unsettledReferences = Object.fromEntries(entries);
    Object.assign(this.references, this.#unsettledReferences);
    if (JSON.stringify(before) !== JSON.stringify(this.#unsettledReferences)) this.referencesVersion++;
  }
}
