import { expect, it, onTestFinished } from "vitest";
import { startSite, until } from "../../../server-kit/src/test/site.js";
import { retainQuestions, type QuestionsOptions } from "../index.js";
import { connected, interceptor, refuse, retain } from "../test/readers.js";

const TWO = "Two things.\n[1] Which city?\n[2] What date?\nThanks.";
const CHIPS = "Book it?\nPossible answers:\n- Yes: Book the 9:00 train\n- No";

function hold(reader, options?: QuestionsOptions) {
  const questions = retainQuestions(reader, options);
  onTestFinished(questions.release);
  return questions;
}

async function asked(text: string) {
  const site = await startSite();
  const line = interceptor();

  const options = { request: line.request };
  const reader = retain(site, options);
  await connected(reader);
  const questions = hold(reader);
  const { turnId } = await reader.send({ text: "Hi" });
  const run = (await site.engine.next()).think("[1] Or this?").say(text);
  await until(() => expect(reader.$snapshot.get().conversationLog[0].messages.at(-1).text).toBe(text));
  expect(questions.$form.get()).toBeNull();
  run.finish();
  await until(() => expect(reader.$snapshot.get().status).toBe("ready"));
  const fill = () => ["Oslo", " May\n3 "].forEach((answer, at) => questions.answer(at + 1, answer));
  return { ...site, line, reader, questions, turnId, fill, mirror: () => retain(site, options) };
}

it("sends all the answers and the draft as one message, and not before", async () => {
  const { reader, questions, engine, fill } = await asked(TWO);
  reader.$draft.set("By train.");
  questions.answer(1, "Oslo");
  questions.answer(2, " ");
  expect(questions.$form.get().missing).toEqual([2]);
  expect(await reader.sendDraft()).toBeNull();
  fill();
  const sent = reader.sendDraft();
  expect([questions.$form.get(), reader.$draft.get(), reader.$canSend.get()]).toEqual([null, "", false]);
  await sent;
  expect((await engine.next()).prompt).toBe("[1] Oslo\n[2] May 3\n\nBy train.");
  expect(questions.$form.get()).toBeNull();
});

it.each([
  ["Book the 9:00 train", "", "Book the 9:00 train"],
  ["No", "Too early.", "No\n\nToo early."],
  [null, "Maybe.", "Maybe."],
])("sends the choice %j with the draft %j", async (value, draft, expected) => {
  const { reader, questions, line } = await asked(CHIPS);
  questions.choose("No");
  questions.choose(value);
  reader.$draft.set(draft);
  await reader.sendDraft();
  expect(line.sends.map(({ text }) => text)).toEqual(["Hi", expected]);
});

it("shares answers and dismissal between views, and asks afresh when the same questions come again", async () => {
  const { reader, questions, engine, mirror } = await asked(TWO);
  const other = hold(mirror());
  questions.answer(1, "Oslo");
  expect(other.$form.get().answers).toEqual({ 1: "Oslo" });
  reader.$draft.set("Never mind.");
  other.dismiss();
  expect(questions.$form.get()).toBeNull();
  await reader.sendDraft();
  const run = await engine.next();
  expect(run.prompt).toBe("Never mind.");
  run.say(TWO).finish();
  await until(() => expect(other.$form.get().missing).toEqual([1, 2]));
});

it("holds the draft back only while someone holds the form, and keeps the answers meanwhile", async () => {
  const { reader, questions } = await asked(TWO);
  reader.$draft.set("Hello");
  questions.answer(1, "Oslo");
  questions.release();
  expect(reader.$canSend.get()).toBe(true);
  expect(hold(reader).$form.get().answers).toEqual({ 1: "Oslo" });
  expect(reader.$canSend.get()).toBe(false);
});

it("brings the answers back when a failed reply is discarded, and never sends them twice after Edit", async () => {
  const { reader, questions, line, fill } = await asked(TWO);
  fill();
  line.next.push(refuse, refuse);
  const first = await reader.sendDraft();
  expect([first.state, questions.$form.get()]).toEqual(["failed", null]);
  await reader.discard(first.messageId);
  expect(questions.$form.get().missing).toEqual([]);
  await reader.edit((await reader.sendDraft()).messageId);
  expect(await reader.sendDraft()).toMatchObject({ state: "accepted", text: "[1] Oslo\n[2] May 3" });
});

it("asks although an earlier message has failed, and keeps each branch's answers", async () => {
  const { reader, questions, engine, line, turnId } = await asked(TWO);
  questions.answer(1, "Oslo");
  await reader.regenerate(turnId);
  const run = await engine.next();
  line.next.push(refuse);
  await reader.send({ text: "Lost" });
  run.say(CHIPS).finish();
  await until(() => expect(questions.$form.get().choices).toHaveLength(2));
  await reader.switchBranch(turnId);
  await until(() => expect(questions.$form.get().answers).toEqual({ 1: "Oslo" }));
});

it("adds the extra choice to selects that lack it, for that holder alone", async () => {
  const { reader, questions } = await asked(
    "[1] A?\n[2] B?\nChoices:\n- x\n- y\n[3] C?\nChoices:\n- x\n- Unsure",
  );
  const valuesOf = ({ $form }) =>
    $form.get().questions.map(({ choices }) => choices.map(({ value }) => value).join());
  const extraChoice = { label: "I am not sure", value: "Unsure" };
  expect(valuesOf(hold(reader, { extraChoice }))).toEqual(["", "x,y,Unsure", "x,Unsure"]);
  expect(valuesOf(questions)).toEqual(["", "x,y", "x,Unsure"]);
});

it("forgets the answers of someone who signs out", async () => {
  const { reader, questions, mirror, fill } = await asked(TWO);
  fill();
  mirror().release({ forget: true });
  expect([questions.$form.get().answers, reader.$canSend.get()]).toEqual([{}, false]);
});
