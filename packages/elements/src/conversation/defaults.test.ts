import { expect } from "chai";
import { html, type TemplateResult } from "lit";
import { atom } from "nanostores";
import {
  configureAssistantConversations,
  type ConversationDefaults,
  type ConversationScope,
} from "../../../transport/src/index.js";
import "../index.js";
import type { AssistantConversation } from "../index.js";
import { cleanUp } from "../test/chat.js";
import { mount, parts, textOf, until } from "../test/dom.js";
import { problemResponse, serve, type TestServer } from "../test/server.js";

const scopes: ConversationScope[] = [];

afterEach(async () => {
  await cleanUp();
  for (const scope of scopes.splice(0)) scope.release();
  localStorage.clear();
});

const ONE_VIEW = html`<assistant-conversation></assistant-conversation>`;

function configure(root: Node, defaults: ConversationDefaults): ConversationScope {
  const scope = configureAssistantConversations(root, defaults);
  scopes.push(scope);
  return scope;
}

function subtree(
  server: TestServer,
  defaults: ConversationDefaults,
  content: TemplateResult | "" = ONE_VIEW,
) {
  const root = mount(html`<div>${content}</div>`);
  const scope = configure(root, { endpoint: server.endpoint, ...defaults });
  return { root, scope, view: root.querySelector("assistant-conversation")! };
}

const loaded = (view: AssistantConversation) => until(() => view.conversation?.$snapshot.get());
const messagesIn = (view: Element): string => parts(view, "message").map(textOf).join(" | ");
const kept = (): string => JSON.stringify(localStorage);

describe("configureAssistantConversations", () => {
  it("reaches conversations and lists through shadow roots, where the nearest setting wins", async () => {
    const [outer, inner] = [await serve(), await serve()];
    await outer.seed([["Outer", "One"]]);
    await inner.seed([["Inner", "Two"]]);
    const { root } = subtree(
      outer,
      {},
      html`<p></p>
        <section>${ONE_VIEW}</section>
        <assistant-conversation id="own" endpoint=${inner.endpoint}></assistant-conversation>
        <assistant-conversation-list></assistant-conversation-list>`,
    );
    configure(root.querySelector("section")!, { endpoint: inner.endpoint });
    const shadow = root.querySelector("p")!.attachShadow({ mode: "open" });
    const inShadow = shadow.appendChild(document.createElement("assistant-conversation"));

    await until(() => messagesIn(inShadow) === "Outer | One");
    await until(() => messagesIn(root.querySelector("section")!) === "Inner | Two");
    await until(() => messagesIn(root.querySelector("#own")!) === "Inner | Two");
    await until(() => parts(root, "list-link").map(textOf).join() === "Outer");
  });

  it("leaves an element outside the subtree alone", async () => {
    const server = await serve();
    const outside = mount<AssistantConversation>(
      html`<assistant-conversation endpoint=${server.endpoint}></assistant-conversation>`,
    );
    const { view } = subtree(server, { actorKey: null });
    await loaded(outside);
    expect(view.conversation === undefined).to.equal(true);
  });

  it("makes every request with the host's fetch, and takes a new one without reconnecting", async () => {
    const server = await serve();
    const seen = new Set<string | null>();
    server.intercept = (request, pass) => {
      seen.add(request.headers.get("x-csrf-token"));
      return request.headers.has("x-csrf-token") ? pass() : problemResponse(403, "forbidden", "No token.");
    };
    const withToken = (token: string): ConversationDefaults => ({
      endpoint: server.endpoint,
      request: (url, init) => fetch(url, { ...init, headers: { ...init.headers, "x-csrf-token": token } }),
    });
    const list = html`${ONE_VIEW}<assistant-conversation-list></assistant-conversation-list>`;
    const { root, view } = subtree(server, withToken("first"), list);
    await loaded(view);
    const { conversation } = view;

    configure(root, withToken("second"));
    expect((await view.submitText("Hi"))?.state).to.equal("accepted");
    await until(() => parts(root, "list-link").length === 1);
    expect(view.conversation === conversation).to.equal(true);
    expect([...seen]).to.deep.equal(["first", "second"]);
  });

  it("asks the host for a fresh token when the last has expired, and loses no message", async () => {
    let valid = "first";
    const authenticate = (request: Request) =>
      request.headers.get("authorization") === `Bearer ${valid}` ? { actor: "ada" } : null;
    const server = await serve({ handler: { authenticate } });
    const { view } = subtree(server, { actorKey: "ada", getToken: () => valid });
    await loaded(view);
    valid = "second";
    expect((await view.submitText("Hi"))?.state).to.equal("accepted");
    expect((await server.engine.next()).prompt).to.equal("Hi");
  });

  it("retires the views, list, tasks and stored drafts of the actor before", async () => {
    const server = await serve();
    await server.seed([["Ada's message", "Ada's answer"]]);
    const $actor = atom<string | null>("ada");
    const list = html`${ONE_VIEW}<assistant-conversation-list></assistant-conversation-list>`;
    const { root, scope, view } = subtree(server, { actorKey: $actor }, list);
    const task = scope.retain();
    const closed = scope.retain({ conversationId: "closed" });
    await until(() => closed.$snapshot.get() && messagesIn(view) && parts(root, "list-link").length);
    closed.$draft.set("Ada's closed draft");
    task.$draft.set("Ada's open draft");
    await until(() => kept().includes("closed draft") && kept().includes("open draft"));
    closed.release();

    server.actor = "bob";
    $actor.set("bob");
    expect(kept()).not.to.contain("Ada's");
    expect([task.$snapshot.get(), task.$draft.get()]).to.deep.equal([null, ""]);
    expect(task.$connection.get()).to.nested.include({ "problem.code": "actor_changed" });
    expect(await task.send({ text: "As Bob?" })).to.equal(null);
    expect(await task.delete()).to.equal(false);

    await loaded(view);
    await until(() => !textOf(root).includes("Ada's"));
    expect(view.conversation?.$draft.get()).to.equal("");
    expect((await server.read()).conversationLog).to.deep.equal([]);
  });

  it("erases a draft that nothing holds, also when an effect releases before it signs out", async () => {
    const server = await serve();
    const { root, scope } = subtree(server, { actorKey: "ada" }, "");
    const task = scope.retain();
    await until(() => task.$snapshot.get());
    task.$draft.set("Left behind");
    await until(() => kept().includes("Left behind"));
    scope.release();
    expect(kept()).to.contain("Left behind");

    const signedOut = configure(root, { actorKey: null });
    expect(kept()).not.to.contain("Left behind");
    expect(() => signedOut.retain()).to.throw("Nobody is signed in");
    expect(() => scope.retain()).to.throw("was released");
  });

  it("keeps an open view's draft while the defaults are away, as they are in a suspended React tree", async () => {
    const server = await serve();
    const content = html`<assistant-conversation endpoint=${server.endpoint}></assistant-conversation>`;
    const { root, scope, view } = subtree(server, { actorKey: "ada" }, content);
    await loaded(view);
    view.conversation!.$draft.set("Half written");
    scope.release();
    await loaded(view);
    expect(view.conversation!.$draft.get()).to.equal("");

    configure(root, { actorKey: "ada" });
    await loaded(view);
    expect(view.conversation!.$draft.get()).to.equal("Half written");
    configure(root, { actorKey: undefined });
    await loaded(view);
    expect(kept()).not.to.contain("Half written");
  });

  it("keeps an inner scope's task while an outer effect runs again for the same actor", async () => {
    const server = await serve();
    const { root, scope } = subtree(server, { actorKey: "ada" }, html`<p></p>`);
    const task = configure(root.querySelector("p")!, {}).retain();
    scope.release();
    const next = configure(root, { endpoint: server.endpoint, actorKey: "ada" });
    expect((await task.send({ text: "Hi" }))?.state).to.equal("accepted");
    next.release();
    await until(() => task.$connection.get().state === "refused");
  });

  it("lets a task with no view follow an answer, which a later view shares", async () => {
    const server = await serve();
    const { root, scope } = subtree(
      server,
      { actorKey: "ada", request: (url, init) => fetch(url, init) },
      "",
    );
    const task = scope.retain();
    await task.send({ text: "Hi" });
    const run = (await server.engine.next()).say("Hello");
    await until(() => task.$snapshot.get()?.conversationLog[0]?.messages[1]?.text === "Hello");

    task.$draft.set("Shared");
    const view = root.appendChild(document.createElement("assistant-conversation"));
    expect(view.conversation?.$draft.get()).to.equal("Shared");
    view.remove();
    run.say(" there").finish();
    await until(() => task.$snapshot.get()?.conversationLog[0]?.messages[1]?.text === "Hello there");
  });

  it("keeps a hidden view active", async () => {
    const server = await serve();
    const { root, view } = subtree(server, { actorKey: "ada" });
    root.hidden = true;
    let deltas = 0;
    root.addEventListener("assistant-event", ({ detail }) => (deltas += Number(detail.type === "delta")));
    await until(() => view.conversation?.$connection.get().state === "live");
    await view.submitText("Hi");
    const run = (await server.engine.next()).say("Hello");
    await until(() => view.conversation?.$snapshot.get()?.conversationLog[0]?.messages[1]);
    run.say(" there");
    await until(() => deltas > 0);
    root.hidden = false;
    await until(() => messagesIn(view) === "Hi | Hello there");
  });

  it("leaves server-rendered elements waiting until they are hydrated", async () => {
    const server = await serve();
    await server.seed([["Hi", "Hello"]]);
    const markup = html`<assistant-conversation defer-hydration></assistant-conversation>
      <assistant-conversation-list defer-hydration></assistant-conversation-list>
      <assistant-conversation-list id="awake"></assistant-conversation-list>`;
    const { root, view } = subtree(server, {}, markup);
    await until(() => parts(root.querySelector("#awake")!, "list-link").length);
    expect(view.conversation === undefined).to.equal(true);
    expect(parts(root, "list-new")).to.have.length(1);

    for (const element of root.children) element.removeAttribute("defer-hydration");
    await until(() => messagesIn(view) === "Hi | Hello" && parts(root, "list-link").length === 2);
  });

  it("names a wrong root, actorKey or option", () => {
    const root = document.createElement("div");
    expect(() => configure(null as never, {})).to.throw(TypeError, "must be a DOM node");
    expect(() => configure(root, { actorKey: (() => "ada") as never })).to.throw(
      "call again when it changes",
    );
    expect(() => configure(root, { fetch } as never)).to.throw('"fetch" cannot be a default');
  });
});
