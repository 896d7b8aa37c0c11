import type { ReactiveController, ReactiveElement } from "lit";
import type { Problem } from "../../../transport/src/protocol/problem.js";
import { translation } from "../languages/load.js";

type Host = ReactiveElement & { strings?: object };

const connected = new Set<Words<object>>();
let langObserver: MutationObserver | undefined;

function refreshAll(): void {
  for (const words of connected) words.refresh();
}

/**
 * An element's words: English, under the language of the nearest `lang`, under the `strings` of our
 * elements around it, under its own.
 */
export class Words<Table extends object> implements ReactiveController {
  /** For `Intl`. Undefined where the page names no language, or none that is well-formed. */
  locale: string | undefined;
  /** The same object until a word may have changed. */
  value: Table;
  readonly #host: Host;
  readonly #english: Table;
  #layers: (object | undefined)[] = [];
  #own: object | undefined;

  constructor(host: Host, english: Table) {
    this.#host = host;
    this.value = this.#english = english;
    host.addController(this);
  }

  /** The string `problem_<code>` if there is one, and else the server's own sentence. */
  problem({ code, detail }: Problem): string {
    return (this.value as Record<string, string | undefined>)[`problem_${code}`] ?? detail;
  }

  hostConnected(): void {
    connected.add(this);
    langObserver ??= new MutationObserver(refreshAll);
    langObserver.observe(document, { subtree: true, attributeFilter: ["lang"] });
    this.#own = this.#host.strings;
    this.refresh();
  }

  hostDisconnected(): void {
    connected.delete(this);
  }

  hostUpdate(): void {
    if (this.#own === this.#host.strings) return;
    this.#own = this.#host.strings;
    refreshAll();
  }

  refresh(): void {
    const layers: (object | undefined)[] = [];
    let lang: string | null = null;
    for (let node: Element | undefined = this.#host; node; node = parentOf(node)) {
      lang ??= node.getAttribute("lang");
      if (node.localName.startsWith("assistant-")) layers.unshift((node as Host).strings);
    }
    const locale = wellFormed(lang);
    const all = [translation(locale, refreshAll), ...layers].filter(Boolean);
    const same = all.length === this.#layers.length && all.every((layer, at) => layer === this.#layers[at]);
    if (same && locale === this.locale) return;
    this.locale = locale;
    this.#layers = all;
    this.value = Object.assign({}, this.#english, ...all) as Table;
    this.#host.requestUpdate();
  }
}

function parentOf(node: Element): Element | undefined {
  return node.parentElement ?? (node.parentNode as ShadowRoot | null)?.host;
}

function wellFormed(lang: string | null): string | undefined {
  try {
    return new Intl.Locale(lang ?? "").baseName;
  } catch {
    return undefined;
  }
}
