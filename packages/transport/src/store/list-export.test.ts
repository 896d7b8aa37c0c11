import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { expect, it } from "vitest";
import { listed } from "../test/listed.js";
import { fileNameOf } from "./list-file-name.js";

it("exports every page of the current branch, without the reasoning", async () => {
  const { list, say, engine } = await listed([]);
  engine.onRun = (run) => run.think("Hmm").say(`Re: ${run.prompt}`).finish();
  const texts = Array.from({ length: 105 }, (_, index) => `Message ${index}`);
  for (const text of texts) await say("long", text);
  const turns = texts.map((text) => `## You\n\n${text}\n\n## Assistant\n\nRe: ${text}\n`);
  expect(await list.exportMarkdown("long")).toEqual({
    fileName: "Message 0.md",
    markdown: ["# Message 0\n", ...turns].join("\n"),
  });
});

it("keeps a title as text, and ends a code block that a failure left open", async () => {
  const { list, say, engine } = await listed([]);
  engine.onRun = (run) =>
    run.say("````md\n```js\nlet a\n```").finish({ code: "provider_error", detail: "No." });
  await say("a", "One");
  engine.onRun = (run) => run.say("- ```\n  b\n  ```").finish();
  await say("a", "Two");
  await list.rename("a", "<b>*Plans*</b> #");
  const { markdown } = await list.exportMarkdown("a", { user: "Du", unfinished: "Unfertig." });
  const page = new MarkdownIt({ html: true }).render(markdown);
  expect([...page.matchAll(/<h\d>(.*)<\/h\d>/g)].map(([, heading]) => heading)).toEqual([
    "&lt;b&gt;*Plans*&lt;/b&gt; #",
    ...["Du", "Assistant", "Du", "Assistant"],
  ]);
  expect(page.match(/<pre>|<p>Unfertig/g)).toEqual(["<pre>", "<p>Unfertig", "<pre>"]);
});

it("gives no file for a conversation that may not be read", async () => {
  const runtimeOptions = { authorize: ({ conversationId }) => conversationId !== "theirs" };
  const { list } = await listed([], {}, { runtimeOptions });
  expect([await list.exportMarkdown("theirs"), list.$problem.get().code]).toEqual([null, "forbidden"]);
});

it.each([
  ["../../etc/passwd", "etc passwd.md"],
  ['What is "a: b"?', "What is a b.md"],
  ["CON", "_CON.md"],
  ["nul.txt", "_nul.txt.md"],
  ["Contract", "Contract.md"],
  ["report\u202Efdp.exe", "report fdp.exe.md"],
  ["東京の旅…", "東京の旅.md"],
  ["...", "conversation.md"],
])("names the file of %j %j", (title, name) => expect(fileNameOf(title, "md")).toBe(name));

it("makes a short and plain file name of any title", () => {
  const holds = (title: string) => {
    const name = fileNameOf(title, "md");
    expect(name).toMatch(/^[^ .-][^/\\<>:"|?*\p{Cc}\p{Cs}]*\.md$/u);
    expect(Buffer.byteLength(name)).toBeLessThan(250);
  };
  fc.assert(fc.property(fc.string({ unit: "binary", maxLength: 200, size: "max" }), holds), { seed: 5 });
});
