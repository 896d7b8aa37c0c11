import type { StoryObj } from "@storybook/web-components-vite";
import { html } from "lit";
import { ansi, landscape, report, sales } from "../../packages/elements/src/attachments/test/samples.js";
import { all, button, part, textOf, until } from "../../packages/elements/src/test/dom.js";
import { problemResponse, type TestServer } from "../../packages/elements/src/test/server.js";
import { memoryAttachments } from "../../packages/server-kit/src/runtime.js";
import { onServer } from "./on-server.js";
import { scene, type Stage } from "./scene.js";

export default { title: "Attachments", component: "assistant-attachments" };

const withFiles = (given: Parameters<typeof scene>[0]): StoryObj =>
  onServer({ runtime: { attachments: memoryAttachments() } }, scene(given));
const shows = (root: HTMLElement, text: string) => until(() => textOf(root).includes(text));
const trayIn = (root: HTMLElement) =>
  until(() => all<HTMLElementTagNameMap["assistant-attachments"]>(root, "assistant-attachments")[0]);

function answerUploads(server: TestServer, answer: () => Response | Promise<Response>): void {
  server.intercept = (request, pass) => (request.url.includes("fileName=") ? answer() : pass());
}

async function attach({ root, conversation }: Stage, ...files: File[]): Promise<void> {
  await (await trayIn(root)).add(files);
  await until(() => conversation.$draftAttachments.get().length === files.length);
}

async function preview(stage: Stage, file: File, shown: string): Promise<void> {
  await attach(stage, file);
  (await until(() => all(stage.root, "[aria-haspopup=dialog].tile")[0])).click();
  const dialog = await part(stage.root, "file-preview");
  await until(() => dialog.querySelector(shown));
}

export const Ready: StoryObj = withFiles({
  act: async (stage) => attach(stage, await landscape(), report(), sales()),
});

export const Uploading: StoryObj = withFiles({
  async act({ root, server }) {
    answerUploads(server, () => new Promise(() => {}));
    await (await trayIn(root)).add([await landscape(), report(), sales()]);
    await shows(root, "Waiting");
  },
});

export const Cancelled: StoryObj = withFiles({
  async act({ root, server }) {
    answerUploads(server, () => new Promise(() => {}));
    await (await trayIn(root)).add([sales()]);
    (await button(root, "Cancel the upload of sales.csv")).click();
    await shows(root, "Cancelled");
  },
});

export const Failed: StoryObj = withFiles({
  async act({ root, server }) {
    answerUploads(server, () => problemResponse(503, "shutting_down", "The server is restarting."));
    await (await trayIn(root)).add([report()]);
    await shows(root, "Failed");
  },
});

export const Refused: StoryObj = withFiles({
  async act({ root }) {
    await (await trayIn(root)).add([new File(["PK"], "photos.zip"), ansi()]);
    await shows(root, "UTF-8");
  },
});

export const Dragging: StoryObj = withFiles({
  async act({ root }) {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(sales());
    const tray = await trayIn(root);
    (await until(() => tray.dropTarget)).dispatchEvent(new DragEvent("dragenter", { dataTransfer }));
    await part(root, "drop-zone");
  },
});

export const InAMessage: StoryObj = withFiles({
  async act(stage) {
    await attach(stage, await landscape(), await landscape("dusk.png", 20), report());
    stage.conversation.$draft.set("Which of these suits the report's cover?");
    await stage.conversation.sendDraft();
    (await stage.server.engine.next()).say("The blue one leaves more room for a title.").finish();
    await until(() => all(stage.root, "assistant-message-files").some((files) => textOf(files)));
  },
});

export const ImagePreview: StoryObj = withFiles({
  act: async (stage) => preview(stage, await landscape(), "canvas"),
});

export const TextPreview: StoryObj = withFiles({ act: (stage) => preview(stage, sales(), "pre") });

export const PdfPreview: StoryObj = withFiles({
  act: (stage) => preview(stage, report(), ".button:enabled"),
});

export const Alone: StoryObj = withFiles({
  view: (endpoint) =>
    html`<assistant-conversation endpoint=${endpoint}>
      <assistant-attachments></assistant-attachments>
    </assistant-conversation>`,
  act: (stage) => attach(stage, sales()),
});
