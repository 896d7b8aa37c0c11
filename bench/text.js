// Markdown that is the same on every run.
const WORDS = `the a of to and in that for with stream render token buffer layout message reply model
request cache window scroll thread value parser client server update frame memory result simple quickly`.split(
  /\s+/,
);

export const FIRST = "Openingword";
export const LAST = "Closingword";
export const HISTORY_END = "Historyend";

const FENCE = "```";
const TABLE_HEAD = "| Name | Kind | Note |\n| --- | --- | --- |\n";
const CYCLE = [
  "heading",
  "paragraph",
  "bullets",
  "paragraph",
  "code",
  "heading",
  "paragraph",
  "steps",
  "table",
];
const ELEMENTS = {
  heading: ["h2", 1],
  code: ["pre", 1],
  table: ["table", 1],
  bullets: ["li", 4],
  steps: ["li", 3],
};

function writer(seed) {
  const next = () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
  const words = (count) =>
    Array.from({ length: count }, () => WORDS[Math.floor(next() * WORDS.length)]).join(" ");
  const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join("\n");
  const bullet = () => `- **${words(1)}**: ${words(8)}`;
  const row = () => `| ${words(1)} | ${words(1)} | ${words(4)} |`;
  const statement = (index) => `  const v${index} = run("${words(2)}");`;
  return {
    words,
    bullet,
    row,
    statement,
    heading: () => `## Section ${words(3)}`,
    paragraph: () =>
      `Here ${words(16)} **${words(2)}** ${words(12)} \`${words(1)}\` ${words(10)} *${words(2)}* ${words(8)}.`,
    bullets: () => lines(4, bullet),
    steps: () => lines(3, (index) => `${index + 1}. ${words(9)}`),
    code: () =>
      `${FENCE}js\nfunction example() {\n${lines(4, statement)}\n\n${lines(4, statement)}\n}\n${FENCE}`,
    table: () => TABLE_HEAD + lines(4, row),
  };
}

/** A reply of exactly `length` characters, and how many of each element a correct rendering has. */
export function mixedReply(length) {
  const write = writer(1);
  const counts = { h2: 0, pre: 0, table: 0, li: 0 };
  let text = `${FIRST} ${write.words(30)}.\n\n`;
  for (let index = 0; text.length < length - 500; index++) {
    const kind = CYCLE[index % CYCLE.length];
    text += `${write[kind]()}\n\n`;
    const [tag, count] = ELEMENTS[kind] ?? [];
    if (tag) counts[tag] += count;
  }
  return { text: `${(text + write.words(200)).slice(0, length - LAST.length - 1)} ${LAST}`, counts };
}

export const SHAPES = {
  prose: { line: (write) => `${write.paragraph()}\n`, counts: (lines) => ({ em: lines }) },
  list: { line: (write) => write.bullet(), counts: (lines) => ({ ul: 1, li: lines }) },
  table: { head: TABLE_HEAD, line: (write) => write.row(), counts: (lines) => ({ table: 1, tr: lines + 1 }) },
  fence: {
    head: `${FENCE}js\n`,
    line: (write, index) => write.statement(index % 10),
    foot: `${FENCE}\n`,
    counts: () => ({ pre: 1 }),
  },
};

/** A reply of exactly `length` characters that is all prose, or one list, table or fence. */
export function uniformReply(shape, length) {
  const { head = "", line, foot = "", counts } = SHAPES[shape];
  const write = writer(3);
  let text = `${FIRST}.\n\n${head}`;
  let lines = 0;
  for (let next; text.length + (next = line(write, lines)).length < length - 30; lines++) text += `${next}\n`;
  text = `${text}${foot}\n${write.words(200)}`.slice(0, length - LAST.length - 1);
  return { text: `${text} ${LAST}`, counts: counts(lines) };
}

/** Turns of a one-line question, and an answer of a paragraph and a list, code block or table. */
export function history(length) {
  const write = writer(2);
  const kinds = ["bullets", "code", "steps", "table"];
  return Array.from({ length }, (_, index) => ({
    user: `Question ${index}: ${write.words(10)}?`,
    assistant: `${write.paragraph()}\n\n${write[kinds[index % 4]]()}\n\n${index === length - 1 ? HISTORY_END : "Done."}`,
  }));
}
