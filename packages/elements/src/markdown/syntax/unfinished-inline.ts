import type { Delimiter, MarkdownIt, StateInline } from "markdown-it";
import { mathCloser } from "./math.js";

/** How long a stray `[` or `$$` may keep the text after it out of sight. */
const LABEL_PATIENCE = 120;
const MATH_PATIENCE = 1000;

const LABEL = /^!?\[(?:[^[\]]|\[[^[\]]*\]?)*\]?$/;
const LINK = /!?\[((?:[^[\]]|\[[^[\]]*\])*)\]\(\s*(?:[^\s()]|\([^\s()]*\)?)*(?:\s+(?:["'][^\n]*)?)?$/y;
const TAG = /<(?:\/?[a-z]{0,8}|br ?\/?|[a-z]+:[^\s<>]*|[\w.+-]+@[\w.-]*)$/iy;
const MARKER_AT_END = /[*_~\\$]{0,8}(?:(?<![^\s*_~])!|&#?\w{0,31})?$/;

/**
 * Rules for the one text that is still growing, which `env.growing` holds. They show it as it will most
 * likely end up, or wait. They only ever hide markers: no character is added.
 */
export function unfinishedInline(md: MarkdownIt): void {
  md.inline.ruler.before("backticks", "unfinished_code", whileGrowing(code));
  md.inline.ruler.before("escape", "unfinished_math", whileGrowing(formula));
  md.inline.ruler.before("link", "unfinished_link", whileGrowing(link));
  md.inline.ruler.push("unfinished_tag", whileGrowing(tag));
  md.inline.ruler2.after("balance_pairs", "unfinished_emphasis", closeEmphasis);
}

/** Drops a last marker, whose meaning the next character decides. */
export function withoutUndecidedEnd(text: string): string {
  const keep = Math.max(0, text.length - 40);
  return text.slice(0, keep) + text.slice(keep).replace(MARKER_AT_END, "");
}

/** Each of these rules, when it applies, takes all the rest of the text. */
function whileGrowing(rule: (state: StateInline) => boolean) {
  return (state: StateInline, silent: boolean): boolean => {
    if (silent || state.linkLevel > 0 || state.env.growing !== state.src || !rule(state)) return false;
    state.pos = state.posMax;
    return true;
  };
}

function code(state: StateInline): boolean {
  if (state.src[state.pos] !== "`") return false;
  const rest = state.src.slice(state.pos);
  const runs = rest.matchAll(/`+/g);
  const opener = runs.next().value?.[0] ?? "";
  for (const [run] of runs) if (run === opener) return false;
  const content = rest.slice(opener.length).replace(/(?<!`)`+$/, "");
  if (content.trim()) state.push("code_inline", "code", 0).content = content.replaceAll("\n", " ");
  return true;
}

function formula({ src, pos }: StateInline): boolean {
  const closer = mathCloser(src, pos);
  return !!closer && src.length - pos < MATH_PATIENCE && !src.includes(closer, pos + 2);
}

function link(state: StateInline): boolean {
  const { src, pos } = state;
  const isImage = src[pos] === "!";
  if (src[isImage ? pos + 1 : pos] !== "[") return false;
  LINK.lastIndex = pos;
  const label = LINK.exec(src)?.[1];
  if (label === undefined) return src.length - pos < LABEL_PATIENCE && LABEL.test(src.slice(pos));
  if (isImage) return true;
  // The label is shown as a link that leads nowhere yet.
  const end = state.posMax;
  state.push("link_open", "a", 1);
  state.pos++;
  state.posMax = state.pos + label.length;
  state.linkLevel++;
  state.md.inline.tokenize(state);
  state.linkLevel--;
  state.posMax = end;
  state.push("link_close", "a", -1);
  return true;
}

function tag({ src, pos }: StateInline): boolean {
  TAG.lastIndex = pos;
  return TAG.test(src);
}

function closeEmphasis(state: StateInline): void {
  if (state.env.growing !== state.src) return;
  const { delimiters } = state;
  const unclosed: Delimiter[] = [];
  for (let index = 0, opener; (opener = delimiters[index]); index++) {
    if (opener.end >= 0) index = opener.end;
    else if (opener.open && isLikelyEmphasis(state, opener)) unclosed.push(opener);
  }
  for (const opener of unclosed.reverse()) {
    state.push("text", "", 0);
    const token = state.tokens.length - 1;
    opener.end = delimiters.push({ ...opener, token, end: -1, open: false }) - 1;
  }
}

// The stars in `2*3`, `x**2` and `*.ts` are meant to be seen.
function isLikelyEmphasis({ tokens }: StateInline, { token, length = 0, close }: Delimiter): boolean {
  if (!close) return length !== 1 || !/^[.,/)]/.test(tokens[token + 1]?.content ?? "");
  const before = tokens.slice(Math.max(0, token - 3), token).map(({ content }) => content);
  return !/[a-z\d)][*~]*$/i.test(before.join("").slice(-4));
}
