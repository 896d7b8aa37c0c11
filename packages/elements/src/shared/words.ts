import type { ReactiveController, ReactiveElement } from "lit";
import type { Problem } from "../../../transport/src/protocol/problem.js";
import { translation } from "../languages/load.js";
import { findById } from "./conversation-link.js";
import { fill, sharedStrings } from "./strings.js";

type Host = ReactiveElement & { strings?: object; for?: string };
type Overrides = Record<string, string>;

const connected = new Set<Words<object>>();
let langObserver: MutationObserver | undefined;

function refreshAll(): void {
  for (const words of connected) words.refresh();
}

/**
 * An element's words: English, under the language of the nearest `lang`, under the `strings` of our
 * elements around it and of the one that it names with `for`, under its own.
 */
export class Words<Table extends object> implements ReactiveController {
  /** For `Intl`. Undefined where the page names no language, or none that is well-formed. */
  locale: string | undefined;
  readonly #host: Host;
  readonly #english: Table;
  #value: Table;
  #fingerprint = "";
  #strings: object | undefined;
  #for: string | undefined;

  constructor(host: Host, english: Table) {
    this.#host = host;
    this.#value = this.#english = english;
    host.addController(this);
  }

  /** The same object until a word or the locale changes. */
  get value(): Table {
    // `willUpdate` runs before any controller has heard of the update.
    this.hostUpdate();
    return this.#value;
  }

  /**
   * The string `problem_<code>` if there is one, and else the problem's own sentence, its `{detail}`.
   * That of a network error names the endpoint, which helps only while it has not `everAnswered`.
   */
  problem({ code, detail }: Problem, everAnswered = true): string {
    const words = { ...sharedStrings, ...(this.value as Overrides) } as Overrides;
    const plain = everAnswered && code === "network_error" ? words["unreachable"] : undefined;
    return fill(words[`problem_${code}`] ?? plain ?? "{detail}", { detail });
  }

  hostConnected(): void {
    connected.add(this);
    this.#strings = this.#host.strings;
    this.#for = this.#host.for;
    this.refresh();
    // A part may have come before the element that it names.
    if (this.#host.id) refreshAll();
  }

  hostDisconnected(): void {
    connected.delete(this);
  }

  hostUpdate(): void {
    const host = this.#host;
    if (this.#strings === host.strings && this.#for === host.for) return;
    this.#strings = host.strings;
    this.#for = host.for;
    refreshAll();
  }

  refresh(): void {
    const host = this.#host;
    const layers: (object | undefined)[] = [];
    let lang: string | null = null;
    for (let node: Element | undefined = host; node; node = parentOf(node)) {
      lang ??= node.getAttribute("lang");
      if (!isOurs(node)) continue;
      const provider = node.for ? (findById(node, node.for) as Host | null) : null;
      layers.unshift(provider?.strings, node.strings);
    }
    const locale = wellFormed(lang);
    const overrides: Overrides = {};
    for (const layer of [translation(locale, refreshAll), ...layers]) {
      for (const [key, word] of Object.entries(layer ?? {}))
        if (typeof word === "string") overrides[key] = word;
    }
    // By content, since a framework may pass an equal table at every render.
    const fingerprint = JSON.stringify([locale, overrides]);
    if (fingerprint === this.#fingerprint) return;
    this.#fingerprint = fingerprint;
    this.locale = locale;
    this.#value = { ...this.#english, ...overrides };
    host.requestUpdate();
  }
}

function isOurs(node: Element): node is Host {
  return node.localName.startsWith("assistant-");
}

/** Through shadow roots. It watches each root that it reaches, since an observer sees into no other. */
function parentOf(node: Element): Element | undefined {
  if (node.parentElement || !node.parentNode) return node.parentElement ?? undefined;
  langObserver ??= new MutationObserver(refreshAll);
  langObserver.observe(node.parentNode, { subtree: true, attributeFilter: ["lang"] });
  return (node.parentNode as ShadowRoot).host;
}

function wellFormed(lang: string | null): string | undefined {
  try {
    return new Intl.Locale(lang ?? "").baseName;
  } catch {
    return undefined;
  }
}
