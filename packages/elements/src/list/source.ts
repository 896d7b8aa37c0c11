import type { ReactiveController } from "lit";
import type { AssistantApi } from "../../../transport/src/client/api.js";
import type { Problem } from "../../../transport/src/protocol/problem.js";
import {
  DEFAULTS_CHANGED,
  defaultsAt,
  isWaiting,
  withDefaults,
} from "../../../transport/src/store/defaults.js";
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
const CHANGES = [PROVIDER_CONNECTED, DEFAULTS_CHANGED];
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
    for (const type of CHANGES) document.addEventListener(type, this.#update);
    this.#update();
  }

  hostDisconnected(): void {
    for (const type of CHANGES) document.removeEventListener(type, this.#update);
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
    const { backend } = this.#options();
    if (this.#host.for && !this.target) {
      const detail = `No <assistant-conversation> has the id "${this.#host.for}". Correct the list's "for".`;
      return { code: "unknown_element", detail };
    }
    if (!backend || ("list" in backend && "subscribeToList" in backend)) return undefined;
    return { code: "unsupported", detail: "This backend has no list. Give it list and subscribeToList." };
  }

  /** Its own or its target's, over the defaults of that element's subtree. */
  #options(): Wanted {
    const { endpoint, backend, actorKey, auth, surface, workspace, getToken, request } = this.#settings;
    const own = {
      pageSize: PAGE_SIZE,
      endpoint: endpoint || undefined,
      backend: backend as AssistantApi | undefined,
      actorKey,
      auth,
      surface,
      workspace,
      getToken: getToken && this.#getToken,
      request: request && this.#request,
    };
    const options = withDefaults(own, defaultsAt(this.#settings));
    return { ...options, endpoint: options.endpoint ?? defaults.endpoint };
  }

  #wanted(): Wanted | undefined {
    const options = this.#options();
    const waiting = options.actorKey === "" || isWaiting(options);
    return !this.#host.isConnected || this.fault || waiting ? undefined : options;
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
