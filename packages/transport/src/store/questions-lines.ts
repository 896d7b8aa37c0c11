// The lines of an answer that can hold a form. No pattern here can scan the same text twice.

export interface Line {
  /** Without its indentation, heading marks and bold marks. */
  text: string;
  /** `text` with code spans and links blanked out, place for place. Syntax is looked for here. */
  bare: string;
  indent: number;
}

const FENCE = /^(?:(?:[-*+]|\d{1,9}[.)]) +)?(`{3,}|~{3,})/;
const CODE_OR_BOLD = /`+[^`]*`+|\*\*(?=\S)([^*]+)\*\*|^__([^_]+)__/g;
const CODE_OR_LINK = /`+[^`]*`+|\[[^[\]]*\]\([^()\s]*\)/g;
/** Stands for a fenced block, which ends a list and is no part of a form. */
const CODE_BLOCK: Line = { text: "", bare: "", indent: 0 };

/** Leaves out blank lines, and what stands in a code fence. */
export function linesOf(text: string): Line[] {
  const lines: Line[] = [];
  let fence: string | undefined;
  for (const raw of text.split(/\r\n?|\n/)) {
    const content = raw.trim();
    if (fence) {
      if (content.startsWith(fence) && /^(`+|~+)$/.test(content)) fence = undefined;
    } else if (content) {
      fence = fenceOpenedBy(content);
      lines.push(fence ? CODE_BLOCK : toLine(content, raw.search(/\S/)));
    }
  }
  return lines;
}

export function slice({ text, bare, indent }: Line, start: number, end?: number): Line {
  return { text: text.slice(start, end), bare: bare.slice(start, end), indent };
}

/** As a control shows it. */
export function plainText({ text }: Line): string {
  return text.replace(/`+([^`]+)`+|`+/g, (whole, code?: string) => code ?? whole).trim();
}

function fenceOpenedBy(content: string): string | undefined {
  const [opening = "", fence] = FENCE.exec(content) ?? [];
  const isCodeSpan = fence?.startsWith("`") && content.includes("`", opening.length);
  return isCodeSpan ? undefined : fence;
}

function toLine(content: string, indent: number): Line {
  const text = content
    .replace(/^#{1,6}\s+/, "")
    .replace(
      CODE_OR_BOLD,
      (whole, starred?: string, underscored?: string) => starred ?? underscored ?? whole,
    );
  return { text, bare: text.replace(CODE_OR_LINK, (span) => "x".repeat(span.length)), indent };
}
