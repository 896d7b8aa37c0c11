import type { MarkdownIt, StateInline } from "markdown-it";

// An address ends at a space, or at the full-width punctuation of scripts that are written without spaces.
const WEB = /(?:(?:https?|ftp):\/\/|www\.)[\p{L}\d][^\s<`\u3000-\u303f\uff00-\uff65]*/u;
const MAIL = /[a-z\d][\w.+-]{0,63}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}/;
const ADDRESS = new RegExp(`(?<![a-z\\d.+/@-])(?:(${WEB.source})|${MAIL.source})`, "giu");
/** Stops wherever one of markdown-it's other inline rules could start. */
const PLAIN = /[^\n!$&*<[\\\]_`~]*/y;

/** The next address in each text being parsed, so that the text is searched only once. */
const upcoming = new WeakMap<StateInline, RegExpExecArray | null>();

/** GitHub's autolinks. markdown-it's own follow other rules, and take long to compile. */
export function bareLinks(md: MarkdownIt): void {
  md.inline.ruler.before("text", "bare_link", bareLink);
}

function bareLink(state: StateInline, silent: boolean): boolean {
  if (silent || state.linkLevel > 0) return false;
  const match = nextAddress(state);
  if (!match) return false;
  if (match.index > state.pos) return readTextBefore(state, match.index);

  const isWeb = match[1] !== undefined;
  if (!isWeb && /[-_]$/.test(match[0])) return false;
  const text = isWeb ? withoutTrailingPunctuation(match[0]) : match[0];
  const scheme = !isWeb ? "mailto:" : /^www/i.test(text) ? "http://" : "";
  state.push("link_open", "a", 1).attrSet("href", state.md.normalizeLink(scheme + text));
  state.push("text", "", 0).content = text;
  state.push("link_close", "a", -1);
  state.pos += text.length;
  return true;
}

function nextAddress(state: StateInline): RegExpExecArray | null {
  let match = upcoming.get(state);
  if (match === undefined || (match && match.index < state.pos)) {
    ADDRESS.lastIndex = state.pos;
    match = /:\/\/|www\.|@/i.test(state.src) ? ADDRESS.exec(state.src) : null;
    upcoming.set(state, match);
  }
  return match;
}

// markdown-it's text rule would run on into the address.
function readTextBefore(state: StateInline, address: number): boolean {
  PLAIN.lastIndex = state.pos;
  PLAIN.test(state.src);
  const end = Math.min(PLAIN.lastIndex, address);
  if (end === state.pos) return false;
  state.pending += state.src.slice(state.pos, end);
  state.pos = end;
  return true;
}

function withoutTrailingPunctuation(url: string): string {
  let unopened = url.split(/[)\]]/).length - url.split(/[([]/).length;
  let end = url.length;
  for (;;) {
    const last = url.charAt(end - 1);
    if (last === ";") end -= /&[a-z\d]+;$/i.exec(url.slice(Math.max(0, end - 34), end))?.[0].length ?? 1;
    else if (/[?!.,:*_~'">]/.test(last) || (/[)\]]/.test(last) && unopened-- > 0)) end--;
    else return url.slice(0, end);
  }
}
