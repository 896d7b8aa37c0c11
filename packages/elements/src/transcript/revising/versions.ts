import { html, type ReactiveController, type TemplateResult } from "lit";
import type { Turn } from "../../../../transport/src/protocol/conversation.js";
import { chevronRightIcon } from "../../shared/icons.js";
import { fill } from "../../shared/strings.js";
import { isLocked } from "../actions.js";
import { iconButton } from "../button.js";
import { keyOf } from "../entries.js";
import type { View } from "../view.js";
import type { Surroundings } from "./reviser.js";

/** A change of branch that the reader has asked for, and that is not drawn yet. */
interface Move {
  from: Turn;
  toId: string;
  /** The button that was pressed, and how far below the viewport's top it was. */
  part: string;
  top: number;
  view: View;
  arrived?: Turn;
}

/** "2 of 3". Across a change of branch, its buttons stay under the pointer and keep the focus. */
export class Versions implements ReactiveController {
  readonly #around: Surroundings;
  #move: Move | undefined;

  constructor(around: Surroundings) {
    this.#around = around;
    around.host.addController(this);
  }

  render(turn: Turn, view: View): TemplateResult {
    const { strings } = view;
    const step = (by: number, part: string, label: string): TemplateResult => {
      const toId = turn.siblingIds[turn.siblingIds.indexOf(turn.turnId) + by];
      const act = (): unknown => toId && this.#go({ from: turn, toId, part, view, top: this.#topOf(turn) });
      return iconButton({
        part,
        label,
        outline: chevronRightIcon,
        inactive: !toId || isLocked(turn, view),
        act,
      });
    };
    return html`<div
      class="versions"
      part="versions"
      role="group"
      aria-label=${placeOf(turn, strings.version, view)}
    >
      ${step(-1, "version-previous", strings.previousVersion)}
      <bdi>${placeOf(turn, strings.versionPlace, view)}</bdi>
      ${step(1, "version-next", strings.nextVersion)}
    </div>`;
  }

  /** Has the turn drawn, wherever it lies. A branch opens at its end, which may be pages below the fork. */
  hostUpdate(): void {
    const move = this.#move;
    if (!move) return;
    const { conversation } = move.view;
    const log =
      conversation === this.#around.host.conversation ? conversation.$snapshot.get()?.conversationLog : [];
    const there = log?.find(({ depth }) => depth === move.from.depth);
    if (there?.turnId === move.from.turnId) return;
    if (there?.turnId === move.toId) {
      move.arrived = there;
      this.#around.scroller.hold(keyOf(there), -move.top);
    } else if ((log?.[0]?.depth ?? 0) > move.from.depth && conversation.$olderPage.get().state !== "failed") {
      void conversation.loadOlder();
    } else this.#move = undefined;
  }

  /** Call it when the entries and their texts are drawn, before the scroller settles. */
  arrive(): void {
    const { arrived, part, top, view } = this.#move ?? {};
    if (!arrived || !view || top === undefined) return;
    this.#move = undefined;
    const { host, list, scroller, announcer } = this.#around;
    const article = list.articleOf(keyOf(arrived));
    const pressed = article?.querySelector<HTMLElement>(`[part="${part}"]`);
    if (!article || !pressed) return;
    scroller.hold(keyOf(arrived), distance(article, pressed) - top);
    scroller.settle();
    // The scroller took the focus when the old button went. Anywhere else, the reader has moved on.
    if (host.shadowRoot?.activeElement?.matches(".scroller")) pressed.focus({ preventScroll: true });
    announcer.say(placeOf(arrived, view.strings.version, view));
  }

  async #go(move: Move): Promise<void> {
    this.#move = move;
    const switched = await move.view.conversation.switchBranch(move.toId);
    if (!switched && this.#move === move) this.#move = undefined;
  }

  #topOf(turn: Turn): number {
    const button = this.#around.list.articleOf(keyOf(turn))?.querySelector(".versions button");
    const scroller = button?.closest(".scroller");
    return button && scroller ? distance(scroller, button) : 0;
  }
}

function distance(upper: Element, lower: Element): number {
  return lower.getBoundingClientRect().top - upper.getBoundingClientRect().top;
}

function placeOf({ siblingIds, turnId }: Turn, template: string, { locale }: View): string {
  const number = (siblingIds.indexOf(turnId) + 1).toLocaleString(locale);
  return fill(template, { number, count: siblingIds.length.toLocaleString(locale) });
}
