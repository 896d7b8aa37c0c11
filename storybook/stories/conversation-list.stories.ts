import type { StoryObj } from "@storybook/web-components-vite";
import { html, type TemplateResult } from "lit";
import { askIn, serveTitles, type Titled } from "../../packages/elements/src/list/test/titles.js";
import { button, part, parts, until } from "../../packages/elements/src/test/dom.js";
import { problemResponse, type TestServer } from "../../packages/elements/src/test/server.js";

export default { title: "Conversation list", component: "assistant-conversation-list" };

const usual: Titled[] = [
  "Two days in Lisbon",
  "Why does my sourdough stay flat after a night in the fridge?",
  "Debounce in TypeScript",
  ["Cover letter for the library", 1],
  ["Tides and the Moon", 1],
  ["Birthday dinner for eight", 3],
  ["Reading list", 40],
];

interface ListScene {
  titles?: Titled[];
  dir?: "rtl";
  prepare?(server: TestServer): unknown;
  act(root: HTMLElement, server: TestServer): Promise<unknown>;
}

function sidebar(endpoint: string, shown: string, dir?: "rtl"): TemplateResult {
  return html`<div
    dir=${dir ?? "ltr"}
    lang=${dir ? "ar" : "en"}
    style="display: grid; grid-template: 100dvh / min(280px, 100%) minmax(0, 1fr); overflow: hidden"
  >
    <assistant-conversation-list for="chat"></assistant-conversation-list>
    <assistant-conversation id="chat" endpoint=${endpoint} conversation-id=${shown}></assistant-conversation>
  </div>`;
}

function listScene({ titles = usual, dir, prepare, act }: ListScene): StoryObj {
  return {
    loaders: async () => {
      const server = await serveTitles(titles);
      await prepare?.(server);
      return { server };
    },
    render: (_args, { loaded }) => sidebar(loaded.server.endpoint, String(titles[0] ?? "default"), dir),
    async play({ loaded: { server }, canvasElement }) {
      await act(canvasElement, server);
      server.engine.onRun = (run) =>
        run.say("This story's model is scripted, and has no more to say.").finish();
    },
  };
}

async function choose(root: HTMLElement, action: string): Promise<void> {
  (await button(root, "Actions for Debounce in TypeScript")).click();
  (await button(root, action)).click();
}

async function search(root: HTMLElement, text: string): Promise<void> {
  await part(root, "list-item");
  const input = (await part(root, "list-search")).querySelector("input")!;
  input.value = text;
  input.dispatchEvent(new Event("input"));
}

const onList = (answer: () => Promise<Response> | Response) => (server: TestServer) =>
  (server.intercept = (request, pass) =>
    new URL(request.url).pathname.endsWith("/conversations") ? answer() : pass());

export const ByDay: StoryObj = listScene({ act: (root) => part(root, "list-item-current") });

export const WorkingAndUnread: StoryObj = listScene({
  async act(root, server) {
    (await askIn(server, "Packing for Norway")).say("Wool, mostly.").finish();
    await askIn(server, "Compare three e-readers");
    await Promise.all([part(root, "list-unread"), part(root, "list-working")]);
  },
});

export const Empty: StoryObj = listScene({ titles: [], act: (root) => part(root, "list-empty") });

export const Loading: StoryObj = listScene({
  prepare: onList(() => new Promise(() => {})),
  act: (root) => part(root, "list-loading"),
});

export const Failed: StoryObj = listScene({
  prepare: onList(() => problemResponse(503, "storage_failed", "The storage could not be read. Try again.")),
  act: (root) => part(root, "list-notice"),
});

export const Offline: StoryObj = listScene({
  act: (root, server) => part(root, "list-item").then(() => (server.disconnect(), part(root, "list-notice"))),
});

export const Searched: StoryObj = listScene({
  act: (root) => search(root, "the").then(() => until(() => parts(root, "list-item").length === 3)),
});

export const NothingFound: StoryObj = listScene({
  act: (root) => search(root, "zebra").then(() => part(root, "list-empty")),
});

export const Menu: StoryObj = listScene({
  async act(root) {
    (await button(root, "Actions for Debounce in TypeScript")).click();
    await part(root, "list-menu");
  },
});

export const Renaming: StoryObj = listScene({
  act: (root) => choose(root, "Rename").then(() => part(root, "list-rename")),
});

export const ConfirmingDelete: StoryObj = listScene({
  act: (root) => choose(root, "Delete").then(() => part(root, "list-confirm")),
});

export const Archived: StoryObj = listScene({
  async act(root) {
    await choose(root, "Archive");
    (await button(root, "Archived")).click();
    await until(() => parts(root, "list-item").length === 1);
  },
});

export const Long: StoryObj = listScene({
  titles: Array.from({ length: 50 }, (_, index) =>
    index ? [`Day ${50 - index} of the trip`, index >> 2] : "Home again",
  ),
  act: (root) => part(root, "list-more"),
});

export const RightToLeft: StoryObj = listScene({
  dir: "rtl",
  titles: ["يومان في لشبونة", "Debounce in TypeScript", ["المد والجزر والقمر", 1]],
  act: (root) => part(root, "list-item-current"),
});
