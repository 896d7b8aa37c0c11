// Finds the form in an answer that is ordinary prose.
import { choicesAt, type Choice } from "./questions-choices.js";
import { linesOf, plainText, slice, type Line } from "./questions-lines.js";

export interface Question {
  /** From 1. */
  number: number;
  label: string;
  /** None where the answer is typed. */
  choices: Choice[];
}

export interface ParsedQuestions {
  questions: Question[];
  /** The answers to a question that has no number. None where there are `questions`. */
  choices: Choice[];
}

/** For a system prompt. It teaches a model the format that `parseQuestions` reads. */
export const questionsPrompt: string =
  "When you need answers from the user, end your reply with the questions, each in a paragraph of its own, " +
  'numbered like "[1] Which city?" and "[2] What date?"; to offer answers, follow a question with the line ' +
  '"Choices:" and two to six bullets like "- Short label: the answer in full", of which one may end in ' +
  '"(recommended)"; give a lone question with choices no number; and keep "Choices:" and "(recommended)" in ' +
  "English, whatever language you write in.";

const MOST_QUESTIONS = 50;
const MARKER = /\[q?(\d+)\]/gi;
const OPENING_MARKER = /^\[q?(\d+)\][:.]?/i;
/** One that runs on into a word is part of an address. */
const QUESTION_MARK = /\?(?![a-z\d=&%#/])|[？؟]/i;

/** Both lists are empty when the text holds no form. */
export function parseQuestions(text: string): ParsedQuestions {
  const lines = linesOf(text);
  const inline = splitAtMarkers(lines.at(-1));
  // Markers on the last line may only refer to the questions above, or to sources.
  const found = inline.length > 1 ? formOf([...lines.slice(0, -1), ...inline]) : undefined;
  return (found?.questions.length ? found : formOf(lines)) ?? { questions: [], choices: [] };
}

function splitAtMarkers(line: Line | undefined): Line[] {
  if (!line) return [];
  const starts = Array.from(line.bare.matchAll(MARKER), ({ index }) => index);
  return starts.map((start, at) => slice(line, start, starts[at + 1]));
}

function formOf(lines: Line[]): ParsedQuestions | undefined {
  const questions: Question[] = [];
  const asking = new Set<Question>();
  const unnumbered: Choice[][] = [];
  for (const [at, line] of lines.entries()) {
    const marker = OPENING_MARKER.exec(line.bare);
    if (marker) {
      const label = slice(line, marker[0].length);
      const question = { number: Number(marker[1]), label: plainText(label), choices: [] };
      questions.push(question);
      if (QUESTION_MARK.test(label.bare)) asking.add(question);
    }
    const choices = choicesAt(lines, at);
    if (choices.length === 0) continue;
    const above = questions.at(-1);
    if (!above) unnumbered.push(choices);
    else if (above.choices.length === 0) asking.add(Object.assign(above, { choices }));
  }

  // Numbered lines of which none asks anything are footnotes.
  if (asking.size === 0)
    return unnumbered.length === 1 ? { questions: [], choices: unnumbered.flat() } : undefined;
  const isWhole = questions.every((one, at) => one.number === at + 1 && one.label && asking.has(one));
  return isWhole && questions.length <= MOST_QUESTIONS ? { questions, choices: [] } : undefined;
}
