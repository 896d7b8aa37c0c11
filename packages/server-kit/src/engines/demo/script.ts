import type { PastCall } from "../contract.js";

export interface Passage {
  role: "assistant" | "thinking";
  text: string;
}

const BADGE = "**Demo engine.**";
const LABEL = `${BADGE} No model is connected, so this answer is prepared.`;
const QUOTED_CHARACTERS = 120;
/** Nothing in it can be read as markdown, math or an address. */
const PLAIN_PROSE = /^(?!\d+\.)(?! )([\p{L}\p{N} ,'€£]|\.(?= |$))+$/u;

const tour = `Only the model is missing: the rest is real. Try this while an answer streams:

- **Reload the page.** The answer goes on from where it was.
- **Send another message.** It waits its turn.
- **Press Stop.** The text so far is kept.

Ask for *code*, a *table*, *math*, some *questions* or a *long* answer to see more.

For real answers, start the server with \`--model\`.`;

const code = `Two lines put this conversation in any page:

\`\`\`html
<script type="module" src="https://example.com/assistant/elements.js"></script>
<assistant-conversation></assistant-conversation>
\`\`\`

On your own server, any AI SDK model can answer:

\`\`\`js
const runtime = createConversationRuntime({
  storage: sqliteStorage({ file: "data/assistant.db" }),
  engines: { api: apiEngine({ model: openai("gpt-5") }) },
});
\`\`\``;

const table = `Start the server with \`--model PROVIDER/NAME\` to connect one of these:

| Provider | Speaks | Key |
| --- | --- | --- |
| \`openai\` | Responses | \`OPENAI_API_KEY\` |
| \`anthropic\` | Messages | \`ANTHROPIC_API_KEY\` |
| \`google\` | Gemini | \`GOOGLE_GENERATIVE_AI_API_KEY\` |
| \`compatible\` | Chat Completions | optional |`;

const long = `## The life of a message

This one takes a while, so there is time to scroll up, reload the page or press Stop.

### 1. It leaves the page

Your message appears at once, with an id that the page made for it. If the network drops the reply, the page can ask the server about that id instead of guessing. Sending the same id again never makes a second message.

### 2. It is saved

The server acknowledges a message only after storage has it. From then on the work belongs to the server: closing the tab does not stop it, and a message sent meanwhile waits in a queue.

### 3. It is answered

An engine turns the conversation into a stream of text. Each piece goes to every open tab as a numbered event, so a tab that reconnects asks for what it missed and nothing else.

> Text is saved as it streams, about once a second.

### 4. It stays

When the answer ends, the turn is stored with how it ended:

1. **Complete**, when the model finished.
2. **Cancelled**, when you pressed Stop.
3. **Failed**, with a sentence that says why.
4. **Interrupted**, when the server went down first.

In each case the text so far is kept, and you can go on from there.`;

const math = String.raw`A sum of \(P\), at a yearly rate \(r\) that is paid \(n\) times a year, grows in \(t\) years to:

$$A = P \cdot (1 + \frac{r}{n})^{nt}$$

| Years | 1,000 at 5%, paid yearly |
| ---: | ---: |
| 1 | 1,050.00 |
| 10 | 1,628.89 |
| 30 | 4,321.94 |`;

const questions = `When a model numbers its questions, the page can turn them into a form:

[1] Where would you like to go?
[2] How will you travel?
Choices:
- By train (recommended)
- By bicycle
- On foot`;

const answered = `Your answers came as one ordinary message, so any model can read them.`;

const pretending = `The demo only pretends to do this step, but the goal is real. The server starts each turn by itself, and you can pause it, cancel it or reload the page meanwhile.`;

const topics: [RegExp, string][] = [
  [/^\[1\] /, answered],
  [/\b(question|trip|plan)/i, questions],
  [/\b(math|formula|interest)/i, math],
  [/\b(code|script|install|embed)/i, code],
  [/\b(table|provider|model)/i, table],
  [/\b(long|story|explain)/i, long],
];

export function scriptFor(input: string, fileNames: string[]): Passage[] {
  const body = topics.find(([pattern]) => pattern.test(input))?.[1] ?? tour;
  const heard = [
    ...(fileNames.length > 0 ? [`You sent ${fileNames.map(quote).join(", ")}.`] : []),
    ...(input.trim() ? [`You wrote:\n\n> ${quote(input)}`] : []),
  ].join(" ");
  const answer: Passage = { role: "assistant", text: `${LABEL} ${heard}\n\n${body}` };
  if (!/\b(think|reason)/i.test(input)) return [answer];
  const text = "A model that reasons shows its work here, apart from the answer. The demo only pretends to.";
  return [{ role: "thinking", text }, answer];
}

export function resultScript(calls: PastCall[]): Passage[] {
  return [{ role: "assistant", text: `${BADGE} ${calls.map(report).join("\n\n")}` }];
}

export function goalScript(place: string, step: string, calls: PastCall[]): Passage[] {
  const body = calls.length > 0 ? calls.map(report).join("\n\n") : `${quote(step)}. ${pretending}`;
  return [{ role: "assistant", text: `${BADGE} ${place}: ${body}` }];
}

function report({ name, result, failed }: PastCall): string {
  const { summary = result } = Object(result) as { summary?: unknown };
  const text = typeof summary === "string" ? summary : JSON.stringify(result);
  const shown = text.length <= QUOTED_CHARACTERS && PLAIN_PROSE.test(text) ? text : quote(text);
  return `${quote(name)} ${failed ? "did not go through" : "answered"}:\n\n> ${shown}`;
}

/** The start of the input on one line, as a code span so that it is never read as markdown. */
function quote(input: string): string {
  const characters = [
    ...input
      .replace(/[\s`]+/g, " ")
      .trim()
      .slice(0, 2 * QUOTED_CHARACTERS + 1),
  ];
  const start = characters.slice(0, QUOTED_CHARACTERS).join("");
  return `\`${start || " "}\`${characters.length > QUOTED_CHARACTERS ? "…" : ""}`;
}
