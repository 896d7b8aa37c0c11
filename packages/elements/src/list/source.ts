import type { ReactiveController } from "lit";
import type { AssistantApi } from "../../../transport/src/client/api.js";
import type { Problem } from "../../../transport/src/protocol/problem.js";
import {
  retainConversationList,
  type RetainedConversationList,
  type ListOptions,
} from "../../../transport/src/store/list.js";
import type { AssistantConversation } from "../conversation/conversation.js";
import { defaults } from "../conversation/default-endpoint.js";
import { PROVIDER_CONNECTED } from "../shared/conversation-link.js";
import type { AssistantConversationList } from "./conversation-list.js";
import { ElementWatch } from "./element-watch.js";

const PAGE_SIZE = 40;
const HOLDERS = "assistant-conversation, assistant-launcher";

type Wanted = ListOptions & { actorKey: string | undefined };

/** Keeps a store open for the server and the actor that the list, or the element that it is for, names. */
export class Source implements ReactiveController {
  /** The element that the list switches. Null where the list stands alone. */
  target: AssistantConversation | null = null;
  /** Undefined while it waits for an actor or a token, and while there is a `fault`. */
  store: RetainedConversationList | undefined;
  /** A mistake in the page. */
  fault: Problem | undefined;
  readonly #host: AssistantConversationList;
  #opened: Wanted | undefined;

  // A framework may pass new functions at every render. These stay the same, so nothing reconnects.
  readonly #getToken: ListOptions["getToken"] = () => this.#settings.getToken?.();
  readonly #request: ListOptions["request"] = (url, init) => (this.#settings.request ?? fetch)(url, init);
  readonly #update = (): void => this.#host.requestUpdate();

  constructor(host: AssistantConversationList) {
    this.#host = host;
    host.addController(this);
    new ElementWatch(host, () => this.target);
  }

  /** Tells one person's list on one server from any other. */
  get scope(): string {
    const { endpoint, actorKey, surface, workspace } = this.#opened ?? {};
    return JSON.stringify([endpoint, actorKey, surface, workspace, this.#host.for]);
  }

  get #settings(): AssistantConversation | AssistantConversationList {
    return this.target ?? this.#host;
  }

  hostConnected(): void {
    document.addEventListener(PROVIDER_CONNECTED, this.#update);
    this.#update();
  }

  hostDisconnected(): void {
    document.removeEventListener(PROVIDER_CONNECTED, this.#update);
    this.#update();
  }

  hostUpdate(): void {
    this.target = findTarget(this.#host);
    this.fault = this.#findFault();
    const [before, wanted] = [this.#opened, this.#wanted()];
    const names = Object.keys(wanted ?? {}) as (keyof Wanted)[];
    if (before && wanted ? names.every((name) => before[name] === wanted[name]) : before === wanted) return;
    this.#opened = wanted;
    this.store?.release();
    this.store = wanted && retainConversationList(wanted);
  }

  #findFault(): Problem | undefined {
    const { backend } = this.#settings;
    if (this.#host.for && !this.target) {
      const detail = `No <assistant-conversation> has the id "${this.#host.for}". Correct the list's "for".`;
      return { code: "unknown_element", detail };
    }
    if (!backend || ("list" in backend && "subscribeToList" in backend)) return undefined;
    return { code: "unsupported", detail: "This backend has no list. Give it list and subscribeToList." };
  }

  #wanted(): Wanted | undefined {
    const { endpoint, backend, actorKey, auth, surface, workspace, getToken, request } = this.#settings;
    const waiting = actorKey === "" || (auth === "token" && !getToken && !backend);
    if (!this.#host.isConnected || this.fault || waiting) return undefined;
    // A removed attribute leaves null.
    return {
      pageSize: PAGE_SIZE,
      endpoint: endpoint || defaults.endpoint,
      backend: (backend ?? undefined) as AssistantApi | undefined,
      actorKey: actorKey ?? undefined,
      auth: auth ?? undefined,
      surface: surface ?? undefined,
      workspace: workspace ?? undefined,
      getToken: getToken ? this.#getToken : undefined,
      request: request ? this.#request : undefined,
    };
  }
}

function findTarget(list: AssistantConversationList): AssistantConversation | null {
  const root = list.getRootNode() as Partial<Document>;
  const found = list.for
    ? (root.getElementById?.(list.for) ?? document.getElementById(list.for))
    : list.closest(HOLDERS);
  if (!found?.matches(HOLDERS)) return null;
  const inner = found.matches("assistant-launcher") ? found.querySelector("assistant-conversation") : null;
  return inner ?? (found as AssistantConversation);
}
