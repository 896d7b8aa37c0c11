import { expect } from "chai";
import type { Message } from "../../../transport/src/protocol/conversation.js";
import { all, button, part, parts, textOf, until } from "../test/dom.js";
import { transcriptParts } from "./parts.js";
import { click, closeStages, history, openStage, said, topOf, turnAt, type Stage } from "./test/stage.js";

afterEach(closeStages);

const texts = (stage: Stage, name: string): string[] => parts(stage.element, name).map(textOf);
const thoughts = ["First", "Second", "Third"].map((text) => said("thinking", text));

describe("messages", () => {
  it("shows the empty slot until there is a message", async () => {
    const stage = await openStage([]);
    const welcome = stage.element.firstElementChild!;
    expect(welcome.checkVisibility()).to.equal(true);
    await stage.begin("Hello");
    expect(welcome.checkVisibility()).to.equal(false);
  });

  it("names each role in a listed part, and skips a role that it does not know", async () => {
    const unknown = { messageId: "x", at: "", role: "hologram" } as unknown as Message;
    const notice: Message = { messageId: "n", at: "", role: "notice", kind: "new", text: "N" };
    const messages = [
      said("user", "U"),
      said("system", "S"),
      notice,
      unknown,
      said("commentary", "C"),
      said("assistant", "A"),
    ];
    const stage = await openStage([turnAt(0, messages)]);
    const drawn = parts(stage.element, "message").map((one) => `${one.part[1]} ${textOf(one)}`);
    expect(drawn.join()).to.equal(
      "message-user U,message-system S,message-notice N,message-commentary C,message-assistant A",
    );
    expect(transcriptParts).to.include.members(all(stage.element, "[part]").flatMap((one) => [...one.part]));
  });

  it("shows a person's message as typed, or as markdown when asked", async () => {
    const stage = await openStage([turnAt(0, [said("user", "**Hi** <img src=x>")])]);
    expect(texts(stage, "message-user")).to.deep.equal(["**Hi** <img src=x>"]);
    stage.element.setAttribute("user-message-format", "markdown");
    expect(textOf(await until(() => all(stage.element, "strong")[0]))).to.equal("Hi");
  });

  it("folds a person's message over 360 characters or four lines, and never an answer", async () => {
    for (const [text, buttons] of [
      ["x".repeat(360), 0],
      ["x".repeat(361), 1],
      ["1\n2\n3\n4", 0],
      ["1\n2\n3\n4\n5", 1],
    ] as const) {
      const stage = await openStage([
        turnAt(0, [said("user", text), said("assistant", "long ".repeat(200))]),
      ]);
      expect(parts(stage.element, "read-more"), text).to.have.length(buttons);
    }
  });

  it("unfolds a message downwards, with all of its text", async () => {
    const text = `${"A line\n".repeat(400)}The end`;
    const stage = await openStage([...history(5), turnAt(5, [said("user", text), said("assistant", "Yes")])]);
    const bubble = stage.find("A line")!;
    const before = topOf(bubble);
    expect(bubble.offsetHeight).to.be.below(200);
    await click(await button(stage.element, "Read more"));
    await stage.rest();
    expect(textOf(bubble)).to.include("The end Show less");
    expect(topOf(bubble)).to.equal(before);
  });

  it("shows the files of an answer, and no box for a row without text", async () => {
    const attachments = [
      { attachmentId: "a1", fileName: "plan.pdf", mediaType: "application/pdf", size: 2048 },
    ];
    const rows = [said("user", "Plan it."), said("commentary", ""), said("assistant", "", { attachments })];
    const { element } = await openStage([turnAt(0, rows)]);
    await until(() => textOf(element).includes("plan.pdf"));
    expect(parts(element, "message").map(textOf)).to.eql(["Plan it."]);
  });

  it("shows an answer's sources and its time", async () => {
    const answer = said("assistant", "Yes", {
      sources: [{ url: "https://example.com/a", title: "A paper" }],
    });
    const stage = await openStage([turnAt(0, [said("user", "Q", { at: "never" }), answer])]);
    expect(textOf(await part(stage.element, "source"))).to.include("A paper");
    const time = new Date(answer.at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    expect(texts(stage, "message-time")).to.deep.equal(["", time.replace(/\s/g, " ")]);
  });

  it("copies an answer's markdown without its commentary, also where there is no clipboard API", async () => {
    const messages = [
      said("user", "Q"),
      said("assistant", "**One**"),
      said("commentary", "Hm"),
      said("assistant", "Two"),
    ];
    const stage = await openStage([turnAt(0, messages)]);
    let copied;
    addEventListener("copy", (event) => (copied = event.clipboardData?.getData("text/plain")), {
      once: true,
    });
    Object.defineProperty(navigator, "clipboard", { value: undefined, configurable: true });
    await click(parts(stage.element, "message-copy")[1]!);
    Reflect.deleteProperty(navigator, "clipboard");
    await button(stage.element, "Copied");
    expect(copied).to.equal("**One**\n\nTwo");
  });

  it("takes its words from `strings`", async () => {
    const stage = await openStage([turnAt(0, [said("user", "Q")], { status: "cancelled" })], {
      strings: { stopped: "Arrêté" },
    });
    expect(texts(stage, "ending")).to.deep.equal(["Arrêté Try again"]);
  });

  it("shows another conversation when it is given one, and none of the first", async () => {
    const [first, second] = [
      await openStage(history(30)),
      await openStage([turnAt(0, [said("user", "Other")])]),
    ];
    const reply = await first.begin("Hello");
    first.element.conversation = second.conversation;
    await reply.add(" there");
    expect(texts(first, "message")).to.deep.equal(["Other"]);
  });
});

describe("reasoning", () => {
  const working = turnAt(0, [said("user", "Q"), ...thoughts], { status: "working" });
  const done = turnAt(0, [
    ...working.messages,
    said("commentary", "C"),
    said("thinking", "Last"),
    said("assistant", "A"),
  ]);

  it("previews the newest two entries of the live group, or as many as it is told", async () => {
    const stage = await openStage([working]);
    expect(texts(stage, "message-thinking")).to.deep.equal(["Second", "Third"]);
    for (const [limit, shown] of [
      [1, ["Third"]],
      [0, []],
    ] as const) {
      stage.element.progressPreviewLimit = limit;
      await stage.rest();
      expect(texts(stage, "message-thinking")).to.deep.equal(shown);
    }
  });

  it("groups adjacent entries, and shows a count once they are over", async () => {
    const stage = await openStage([done]);
    expect(texts(stage, "reasoning")).to.deep.equal(["Reasoning · 3 steps", "Reasoning · 1 step"]);
  });

  it("keeps an opened group open as turns arrive, even when it has been out of the DOM", async () => {
    const stage = await openStage([working]);
    await click(await button(stage.element, "Thinking…"));
    await Promise.all([done, ...history(60).slice(1)].map((turn) => stage.publish({ type: "turn", turn })));
    stage.scroller.focus();
    getSelection()!.removeAllRanges();
    await stage.scrollTo(1e6);
    expect(parts(stage.element, "reasoning")).to.have.length(0);
    await stage.scrollTo(0);
    expect(texts(stage, "message-thinking")).to.deep.equal(["First", "Second", "Third"]);
  });
});

describe("a working turn", () => {
  it("shows its phase until text arrives, and ends without moving anything", async () => {
    const stage = await openStage([]);
    const reply = await stage.begin("");
    expect(texts(stage, "working")).to.deep.equal(["Working…"]);
    await stage.publish({ type: "state", patch: { phase: "retrying" } });
    expect(texts(stage, "working")).to.deep.equal(["Retrying…"]);
    await stage.publish({ type: "state", patch: { phase: "working" } });
    await reply.add("Hello");
    expect(texts(stage, "working")).to.deep.equal([]);
    const turn = await part(stage.element, "turn");
    const height = turn.offsetHeight;
    await reply.end();
    expect(turn.offsetHeight).to.equal(height);
  });

  it("keeps a quiet sign below arriving text, which pulses in a pause", async () => {
    const stage = await openStage([]);
    await stage.publish({ type: "state", patch: { status: "working" } });
    const reply = await stage.begin("Hello");
    const sign = await part(stage.element, "typing");
    await until(() => sign.getAnimations({ subtree: true }).length > 0);
    await reply.end();
    expect(parts(stage.element, "typing")).to.have.length(0);
  });

  it("is announced once, when it ends, as words and without history, reasoning or commentary", async () => {
    const stage = await openStage(history(3));
    const region = all(stage.element, "[aria-live]")[0]!;
    const heard = [region.textContent];
    new MutationObserver(() => heard.push(region.textContent)).observe(region, {
      childList: true,
      subtree: true,
      characterData: true,
    });
    const reply = await stage.begin("It is ");
    await reply.add("**sunny**.");
    const answer = said("assistant", "It is **sunny**.");
    const turn = turnAt(3, [said("user", "Q"), ...thoughts, said("commentary", "Looking"), answer]);
    await stage.publish({ type: "turn", turn });
    await stage.publish({ type: "turn", turn: { ...turn, usage: { outputTokens: 3 } } });
    expect(heard.filter(Boolean)).to.deep.equal(["It is sunny."]);
  });
});
