import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { parseQuestions, questionsPrompt } from "../index.js";

const NO_FORM = { questions: [], choices: [] };
const choice = (label: string, value = label, recommended = false) => ({ label, value, recommended });
const labelsOf = (text: string) => parseQuestions(text).questions.map(({ label }) => label);

it.each([
  ["Two things.\n[1] Which city?\n[2] What date?\nThanks.", ["Which city?", "What date?"]],
  ["Quick: [1] Size? [2] Colour?", ["Size?", "Colour?"]],
  ["[1] Size? [2] Colour?\n", ["Size?", "Colour?"]],
  ["[1] Size?\n[2] Colour? [3] Gift?", ["Size?", "Colour?", "Gift?"]],
  ["[1] **Ship today?** Stock is low.", ["Ship today? Stock is low."]],
  ["[Q1] Size?\n[q2] Colour?", ["Size?", "Colour?"]],
  ["[1] どの都市ですか？\n[2] أي يوم؟", ["どの都市ですか？", "أي يوم؟"]],
  ["**[1]** Size?\n**[2] Colour?**\n### [3] Gift?\n__[4]__ Card?", ["Size?", "Colour?", "Gift?", "Card?"]],
  ["[1] Size?\n\nIt runs small.\n\n[2] Colour?", ["Size?", "Colour?"]],
  ["Hi.\r\n[1] Size?\r\n[2] Colour?\r\n", ["Size?", "Colour?"]],
  ["```\n[1] In code?\n```\n[1] Size?", ["Size?"]],
  ["```a``` is code.\n[1] Use `2 ** 3 ** 4`?", ["Use 2 ** 3 ** 4?"]],
  ["[1] Size?\n[2] Colour?\nAnswer [1] before [2], please.", ["Size?", "Colour?"]],
  ["[1] Size?\n[2] The same as [1]?", ["Size?", "The same as [1]?"]],
])("finds the questions in %j", (text, labels) => {
  expect(parseQuestions(text)).toEqual({
    questions: labels.map((label, at) => ({ number: at + 1, label, choices: [] })),
    choices: [],
  });
});

it.each([
  "",
  "[1] Size?\n[3] Colour?",
  "[2] Colour?",
  "[1] Size?\n[1] Colour?",
  "1. Size?\n2. Colour?",
  "[1] See shop.test/a?b=1",
  "[1] Size?\n[2] Tell me the colour.",
  "[1] [What is life?](https://books.test/life)",
  "[1](https://books.test) says so, no?",
  "[1] Write `a ? b : c`",
  "Is it as in [1]?",
  "Both [1] and [2] say so, don't they?",
  "Quick: [1] Size? [2] Colour?\nThanks.",
  "Write `[1] Size? [2] Colour?`",
  "```\n[1] Size?\n[2] Colour?\n```",
  "~~~\n```\n[1] Size?",
  "````md\n```\n[1] Size?\n```\n````",
  "- ```\n  Choices:\n  - Yes\n  - No\n  ```",
  "Choices:\n- Yes",
  "Choices:\n- a\n- b\n- c\n- d\n- e\n- f\n- g",
  "Choices:\n- Yes: go\n- Sure: go",
  "Size?\nChoices:\n- S\n- L\nColour?\nChoices:\n- Red\n- Blue",
  "[1] Size?\n[3] Gift?\nChoices:\n- Yes\n- No",
])("finds no form in %j", (text) => expect(parseQuestions(text)).toEqual(NO_FORM));

describe("choices", () => {
  it("belong to the question above them, which then needs no question mark", () => {
    const text =
      "[1] Size?\n[2] Gift wrap?\nChoices:\n- Yes\n- No\n[3] Card\n  **Choices:**\n\n  * A\n\n  * B";
    expect(parseQuestions(text)).toEqual({
      questions: [
        { number: 1, label: "Size?", choices: [] },
        { number: 2, label: "Gift wrap?", choices: [choice("Yes"), choice("No")] },
        { number: 3, label: "Card", choices: [choice("A"), choice("B")] },
      ],
      choices: [],
    });
  });

  it.each(["Possible answers:", "choices:", "**Choices:**", "**Choices**:", "## Choices:"])(
    "stand alone under %j",
    (heading) => {
      const text = `Book it?\r\n${heading}\r\n- Yes: Book the 9:00 train\r\n- No\r\n\r\n[1] rail.test/times`;
      expect(parseQuestions(text)).toEqual({
        questions: [],
        choices: [choice("Yes", "Book the 9:00 train"), choice("No")],
      });
    },
  );

  it.each([
    ["Train (recommended)", choice("Train", "Train", true)],
    ["Train: Take the train *(Recommended)*", choice("Train", "Take the train", true)],
    ["**Train** (recommended): Take the train", choice("Train", "Take the train", true)],
    ["**Train:** Take it: it is quick", choice("Train", "Take it: it is quick")],
    ["Train (two hours)", choice("Train (two hours)")],
    ["Train (note: slow)", choice("Train (note: slow)")],
    ["At 9:00, from https://rail.test", choice("At 9:00, from https://rail.test")],
    ["`a: b`", choice("a: b")],
    ["はい：予約する", choice("はい", "予約する")],
    ["Train\n  - It is quick", choice("Train")],
  ])("read the bullet %j", (bullet, expected) => {
    expect(parseQuestions(`Choices:\n- ${bullet}\n- Bus`).choices).toEqual([expected, choice("Bus")]);
  });
});

it("makes no form of more than 50 questions", () => {
  const asking = (length: number) => Array.from({ length }, (_, at) => `[${at + 1}] Why?`).join("\n");
  expect([labelsOf(asking(50)).length, labelsOf(asking(51)).length]).toEqual([50, 0]);
});

it("reads the examples in the sentence for system prompts", () => {
  const [first, second, heading, bullet, badge] = questionsPrompt.split('"').filter((_, at) => at % 2);
  const { questions } = parseQuestions([first, second, heading, `${bullet} ${badge}`, "- Other"].join("\n"));
  expect(questions.map(({ choices }) => choices)).toEqual([
    [],
    [choice("Short label", "the answer in full", true), choice("Other")],
  ]);
});

describe("for any text", () => {
  const runs = { seed: 5, numRuns: 500 };
  const words = fc
    .array(fc.constantFrom("red", "9:00", "(big)", "größe", "都市", "a_b", "2 * 3"), {
      minLength: 1,
      maxLength: 4,
    })
    .map((all) => all.join(" "));
  const written = fc.record({
    label: fc.tuple(words, fc.constantFrom("?", "？", "؟")).map((both) => both.join("")),
    marker: fc.constantFrom("[#]", "[Q#]", "**[#]**", "## [q#]"),
    values: fc.oneof(fc.constant([]), fc.uniqueArray(words, { minLength: 2, maxLength: 6 })),
    after: fc.constantFrom([], [""], ["Some prose."], ["```", "[9] Code?", "Choices:", "- a", "- b", "```"]),
  });

  it("a form that is written is read back, and is no form inside a fence", () => {
    const form = fc.array(written, { minLength: 1, maxLength: 12 });
    fc.assert(
      fc.property(form, fc.constantFrom("\n", "\r\n"), (questions, newline) => {
        const lines = questions.flatMap(({ marker, label, values, after }, at) => [
          `${marker.replace(/#(?=\])/, String(at + 1))} ${label}`,
          ...(values.length > 0 ? ["Choices:", ...values.map((value) => `- ${value}`)] : []),
          ...after,
        ]);
        expect(parseQuestions(lines.join(newline)).questions).toEqual(
          questions.map(({ label, values }, at) => ({
            number: at + 1,
            label,
            choices: values.map((one) => choice(one)),
          })),
        );
        expect(parseQuestions(["~~~", ...lines].join(newline))).toEqual(NO_FORM);
      }),
      runs,
    );
  });

  it("what is found can be shown and answered", () => {
    const pieces = [
      "\n[1] a?",
      "[1]",
      "\n[2]",
      "?",
      "\nChoices:\n- a\n- b",
      "\n- ",
      "a",
      ": ",
      "**",
      "`",
      "\n",
      "(recommended)",
    ];
    let forms = 0;
    fc.assert(
      fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 12 }), (all) => {
        const { questions, choices } = parseQuestions(all.join(""));
        if (questions.length + choices.length > 0) forms++;
        expect(questions.length * choices.length).toBe(0);
        expect(questions.filter(({ number, label }, at) => number !== at + 1 || !label)).toEqual([]);
        for (const list of [choices, ...questions.map((one) => one.choices)]) {
          expect([0, 2, 3, 4, 5, 6]).toContain(list.length);
          expect(
            new Set(list.filter(({ label, value }) => label && value).map(({ value }) => value)).size,
          ).toBe(list.length);
        }
      }),
      runs,
    );
    expect(forms).toBeGreaterThan(100);
  });

  // A parser that scanned any of these twice over would not come back from 200,000 characters within the time-out.
  it.each([
    " ",
    "*",
    "**a",
    "`",
    "[",
    "[1",
    "1",
    "[1]",
    "[a](",
    "(",
    "_",
    "#",
    "\n",
    "\n- a",
    "\nChoices:",
    "\n   Choices:\n- a",
  ])("a long run of %j is passed over", (piece) => {
    const run = piece.repeat(200_000 / piece.length);
    for (const opening of ["", "[", "Choices:\n- a"]) {
      expect(labelsOf(`[1] Size?\nSo.\n${opening}.${run}.`)).toEqual(["Size?"]);
    }
  });
});
