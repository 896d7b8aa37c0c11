import type { StoryObj } from "@storybook/web-components-vite";
import { html } from "lit";
import { button, part, textOf, until } from "../../packages/elements/src/test/dom.js";
import { retainQuestions, type RetainedQuestions } from "../../packages/transport/src/index.js";
import { scene, type Stage } from "./scene.js";

export default { title: "Questions", component: "assistant-questions" };

const NUMBERED = `Two things before I book.

[1] Which city do you leave from?

[2] Which train suits you?

Choices:
- Early: The 9:00, with a change (recommended)
- Late: The 14:30, direct`;

const CHIPS = `Shall I book it?

Possible answers:
- Yes: Book the 9:00 train (recommended)
- Show me others
- Not now`;

function asking(answer: string, act?: (form: RetainedQuestions, stage: Stage) => Promise<unknown>): StoryObj {
  return scene({
    history: [["Book me a train to Bergen.", answer]],
    view: (endpoint) =>
      html`<assistant-conversation
        endpoint=${endpoint}
        questions
        .extraChoice=${{ label: "Not sure", value: "I am not sure" }}
      ></assistant-conversation>`,
    async act(stage) {
      await part(stage.root, "questions");
      const form = retainQuestions(stage.conversation);
      await act?.(form, stage);
      form.release();
    },
  });
}

const showing = ({ root }: Stage, text: string): Promise<unknown> => until(() => textOf(root).includes(text));

export const Numbered: StoryObj = asking(NUMBERED);

export const Answered: StoryObj = asking(NUMBERED, (form, stage) => {
  form.answer(1, "Oslo");
  form.answer(2, "The 9:00, with a change");
  return showing(stage, "2 of 2");
});

export const OwnAnswer: StoryObj = asking(NUMBERED, (form, stage) => {
  form.answer(2, "The night train, if there is one");
  return showing(stage, "1 of 2");
});

export const AnswersMissing: StoryObj = asking(NUMBERED, async (_, stage) => {
  (await button(stage.root, "Submit answers")).click();
  return showing(stage, "Answer this question.");
});

export const Chips: StoryObj = asking(CHIPS);

export const ChipChosen: StoryObj = asking(CHIPS, (form, stage) => {
  form.choose("Book the 9:00 train");
  return showing(stage, "Sends:");
});
