import { sendKeys, sendMouse } from "@web/test-runner-commands";
import { expect } from "chai";
import { all, focused, parts, textOf, until } from "../test/dom.js";
import { click, closeStages, history, openStage, selectStartOf, topOf, type Stage } from "./test/stage.js";

afterEach(closeStages);

const positions = (stage: Stage): number[] =>
  parts(stage.element, "turn").map((turn) => Number(turn.ariaPosInSet));
const questionsIn = (text: string): number[] =>
  [...text.matchAll(/Question (\d+)/g)].map(([, n]) => Number(n));

async function holding(key: string, act: () => Promise<void>): Promise<void> {
  await sendKeys({ down: key });
  await act();
  await sendKeys({ up: key });
}

describe("a long conversation", () => {
  it("draws only the turns near the viewport, wherever that is", async () => {
    const stage = await openStage(history(1000));
    for (const fraction of [0.5, 0.1, 0.9]) {
      await stage.scrollTo(stage.scroller.scrollHeight * fraction);
      expect(positions(stage).length).to.be.below(25);
      expect(topOf(stage.firstVisible()) - topOf(stage.scroller)).to.be.below(100);
      expect(Number(stage.firstVisible().closest("article")!.ariaPosInSet)).to.be.closeTo(
        1000 * fraction,
        20,
      );
    }
  });

  it("moves by exactly what the reader scrolls while turns are drawn above", async () => {
    const stage = await openStage(history(200));
    for (let step = 0; step < 8; step++) {
      const row = stage.firstVisible();
      const before = topOf(row);
      await stage.scrollTo(stage.scroller.scrollTop - 300);
      expect(topOf(row)).to.be.closeTo(before + 300, 1.5);
    }
  });

  it("tells a screen reader where each turn stands, unloaded ones included", async () => {
    const stage = await openStage(history(50), { loaded: 20 });
    const last = all(stage.element, "[role=feed] > article").at(-1)!;
    expect([last.ariaPosInSet, last.ariaSetSize]).to.deep.equal(["50", "50"]);
  });

  it("keeps a selection that is scrolled far out of sight", async () => {
    const stage = await openStage(history(200));
    await stage.scrollTo(20_000);
    const answer = parts(stage.element, "message-assistant").find(
      (one) => topOf(one) > topOf(stage.scroller),
    )!;
    await selectStartOf(answer);
    const selected = getSelection()!.toString();
    expect(selected).to.match(/^Answer \d+/);
    await stage.scrollTo(2000);
    await stage.scrollTo(40_000);
    expect(getSelection()!.toString()).to.equal(selected);
  });

  it("selects every turn between a click and a distant shift-click", async () => {
    const stage = await openStage(history(60));
    await stage.scrollTo(0);
    await click(stage.find("Question 0.")!);
    await stage.scrollTo(1e6);
    const { x, y } = stage.find("Answer 59.")!.getBoundingClientRect();
    await holding("Shift", () =>
      sendMouse({ type: "click", position: [Math.round(x + 30), Math.round(y + 12)] }),
    );
    await until(() => positions(stage).length === 60);
    expect(questionsIn(getSelection()!.toString())).to.deep.equal([...Array(60).keys()].slice(1));
  });

  it("selects all of it with Ctrl+A, and lets the turns go with the selection", async () => {
    const stage = await openStage(history(50));
    stage.scroller.focus();
    await holding("Control", () => sendKeys({ press: "a" }));
    await until(() => positions(stage).length === 50);
    expect(questionsIn(getSelection()!.toString())).to.deep.equal([...Array(50).keys()]);
    expect(getSelection()!.toString()).not.to.include("said:");
    getSelection()!.removeAllRanges();
    await until(() => positions(stage).length < 20);
  });

  it("takes the keyboard through every turn in order", async () => {
    const stage = await openStage(history(16));
    parts(stage.element, "message-copy").at(-1)!.focus();
    const visited = new Set<number>();
    for (let press = 0; press < 31; press++) {
      await holding("Shift", () => sendKeys({ press: "Tab" }));
      visited.add(Number(focused()!.closest("article")!.ariaPosInSet));
    }
    expect([...visited]).to.deep.equal([...Array(16).keys()].map((index) => 16 - index));
  });

  it("keeps the focus in a turn that is scrolled far out of sight", async () => {
    const stage = await openStage(history(200));
    const copy = parts(stage.element, "message-copy")[0]!;
    copy.focus();
    await stage.scrollTo(0);
    expect(textOf(stage.firstVisible())).to.equal("Question 0.");
    expect(focused() === copy).to.equal(true);
  });
});
