// A list of possible answers.
import { plainText, slice, type Line } from "./questions-lines.js";

export interface Choice {
  /** What is shown. */
  label: string;
  /** What is sent. */
  value: string;
  recommended: boolean;
}

const FEWEST = 2;
const MOST = 6;
const HEADING = /^(?:choices|possible answers) ?[:：]$/i;
const BULLET = /^[-*+•]\s+/;
const RECOMMENDED = /[*_]?\(recommended\)[*_]?$/i;

/** The choices whose heading is the line at `at`. None, if it is no heading or its list is not well formed. */
export function choicesAt(lines: Line[], at: number): Choice[] {
  if (!HEADING.test(lines[at]?.bare ?? "")) return [];
  const indent = lines[at + 1]?.indent ?? 0;
  const choices: Choice[] = [];
  for (let next = at + 1, line; (line = lines[next]) && !HEADING.test(line.bare); next++) {
    // A deeper line describes the choice above it.
    if (line.indent > indent + 1) continue;
    const bullet = BULLET.exec(line.bare);
    if (!bullet) break;
    choices.push(toChoice(slice(line, bullet[0].length)));
  }
  const values = new Set(choices.map(({ value }) => value).filter(Boolean));
  return values.size === choices.length && values.size >= FEWEST && values.size <= MOST ? choices : [];
}

function toChoice(line: Line): Choice {
  const colon = separatorIn(line.bare);
  const sides = (colon < 0 ? [line] : [slice(line, 0, colon), slice(line, colon + 1)]).map(plainText);
  const [label, value] = sides.map((side) => side.replace(RECOMMENDED, "").trim());
  return {
    label: label || value || "",
    value: value || label || "",
    recommended: sides.some((side) => RECOMMENDED.test(side)),
  };
}

/** The first colon that is not in parentheses, a time or an address. */
function separatorIn(bare: string): number {
  let depth = 0;
  for (const { 0: mark, index } of bare.matchAll(/[(（)）]|:(?=\s)|：(?!\d\d)/g)) {
    if ("(（".includes(mark)) depth++;
    else if (")）".includes(mark)) depth = Math.max(0, depth - 1);
    else if (depth === 0) return index;
  }
  return -1;
}
