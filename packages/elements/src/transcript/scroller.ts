import type { Anchor, EntryList, Span, Viewport } from "./entry-list.js";
import { selectedSpan } from "./selection.js";

const FOLLOW_WITHIN = 48;
const OLDER_WITHIN = 160;
/** Stands in for the viewport's height until there is one. */
const USUAL_HEIGHT = 600;

export interface ScrollerHost {
  /** Draws the entries again, now. */
  redraw(): void;
  nearTop(): void;
  /** Whether the reader has left the end behind. */
  away(away: boolean): void;
}

/**
 * Keeps the reader's place: at the end while following, and else on the first visible row. Only the
 * reader ends following. It does its own anchoring, which Safari lacks and others skip at the top.
 */
export class Scroller {
  readonly #list: EntryList;
  readonly #host: ScrollerHost;
  #element: HTMLElement | undefined;
  #following = true;
  /** Following was put aside for something that may turn out to leave the end in reach. */
  #paused = false;
  #anchor: Anchor | undefined;
  #last = { top: 0, end: 0, height: USUAL_HEIGHT };
  /** A browser may reset the position of an element that is hidden or moved. */
  #lostPlace = false;
  #selected: Span | undefined;
  #selecting = false;
  #focused: Span | undefined;
  #frame = 0;

  constructor(list: EntryList, host: ScrollerHost) {
    this.#list = list;
    this.#host = host;
  }

  get viewport(): Viewport {
    const held = [this.#selected, this.#focused].filter((span) => span !== undefined);
    return { height: this.#last.height, anchor: this.#anchor, held };
  }

  /** Works on `element` until `signal` aborts. */
  attach(element: HTMLElement, signal: AbortSignal): void {
    this.#element = element;
    this.#lostPlace = true;
    const resizes = new ResizeObserver(() => this.settle());
    resizes.observe(element);
    resizes.observe(this.#list.element);
    signal.addEventListener("abort", () => {
      resizes.disconnect();
      cancelAnimationFrame(this.#frame);
      this.#frame = 0;
    });
    const passive = { signal, passive: true };
    let touchY = 0;
    element.addEventListener("scroll", () => this.#onScroll(element), passive);
    element.addEventListener(
      "wheel",
      ({ deltaX, deltaY }) => -deltaY > Math.abs(deltaX) && this.#leave(),
      passive,
    );
    element.addEventListener("touchstart", ({ touches }) => (touchY = touches[0]?.clientY ?? 0), passive);
    element.addEventListener(
      "touchmove",
      ({ touches }) => (touches[0]?.clientY ?? 0) > touchY + 4 && this.#leave(),
      passive,
    );
    element.addEventListener("keydown", (event) => this.#onKey(event, element), { signal });
    element.addEventListener("focusin", (event) => this.#onFocus(event), passive);
    element.ownerDocument.addEventListener("selectionchange", () => this.#onSelection(), passive);
  }

  /** Goes to the end, at the next drawing, and stays there. */
  follow(): void {
    this.#following = this.#lostPlace = true;
    this.#anchor = undefined;
  }

  /** Holds the view still through the next drawing, as when the reader unfolds something. */
  pause(): void {
    this.#leave();
    this.#paused = true;
  }

  /** From the next drawing on, keeps the viewport's top this far below an entry's. */
  hold(key: string, offset: number): void {
    this.#following = false;
    this.#lostPlace = this.#paused = true;
    this.#anchor = { key, offset, top: this.#last.top - offset };
  }

  /** Called after anything that may have moved or resized the content, before it is painted. */
  settle(): void {
    const element = this.#element;
    if (!element?.clientHeight) return void (this.#lostPlace = true);
    const last = this.#last;
    const height = element.clientHeight;
    const end = element.scrollHeight - height;
    // Content that shrinks drags the position up with it, and that is not the reader's doing.
    // So does a view that grows, and what arrives in the same frame may already have moved the end on.
    const grew = this.#following && height > last.height;
    const dragged = element.scrollTop < last.top && (grew || element.scrollTop >= end - 1);
    const top = this.#lostPlace || dragged ? last.top : element.scrollTop;
    const place = top + (this.#anchor ? this.#list.shiftOf(this.#anchor) : 0);
    if (top < last.top - 1) this.#following = false;
    else if (top > last.top && Math.min(end, last.end) - top <= FOLLOW_WITHIN) this.#following = true;
    else if (end <= 0 || (this.#paused && end - place <= FOLLOW_WITHIN)) this.#following ||= !this.#selecting;
    this.#lostPlace = this.#paused = false;

    const target = this.#following ? end : place;
    // Even a write that changes nothing would end a smooth scroll.
    if (Math.abs(target - element.scrollTop) >= 1) element.scrollTop = target;
    const now = (this.#last = { top: element.scrollTop, end, height });
    this.#list.measure();
    this.#anchor = this.#following ? undefined : this.#list.anchorAt(now.top, height);
    this.#host.away(!this.#following && end - now.top > FOLLOW_WITHIN);
    if (this.#list.isStale(this.viewport)) this.#redrawSoon();
    else if (now.top <= OLDER_WITHIN) this.#host.nearTop();
  }

  // In a frame of its own, because a resize observer may not resize what it observes.
  #redrawSoon(): void {
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      this.#host.redraw();
    });
  }

  #leave(): void {
    if (!this.#following) return;
    this.#following = false;
    this.settle();
  }

  #onScroll(element: HTMLElement): void {
    if (element.scrollTop !== this.#last.top) this.settle();
  }

  #onKey(event: KeyboardEvent, element: HTMLElement): void {
    const { key, shiftKey, ctrlKey, metaKey } = event;
    const target = event.composedPath()[0] as HTMLElement;
    if (event.defaultPrevented || target.matches("input, textarea, select, :read-write")) return;
    if (key === "ArrowUp" || key === "PageUp" || (key === " " && shiftKey)) return this.#leave();
    // The browser's own Home, End and Select all know only of what is drawn.
    if (key === "Home" && !shiftKey) element.scrollTop = 0;
    else if (key === "End" && !shiftKey) this.follow();
    else if (key === "a" && (ctrlKey || metaKey)) getSelection()?.selectAllChildren(element);
    else return;
    event.preventDefault();
    this.settle();
  }

  #onFocus(event: FocusEvent): void {
    const key = this.#list.keyAround(event.target as Node);
    this.#focused = key ? { from: key, to: key } : undefined;
    // Now, so that the next Tab finds the neighbours.
    if (key) this.#host.redraw();
    else this.#redrawSoon();
  }

  #onSelection(): void {
    const before = this.#selected;
    const wasSelecting = this.#selecting;
    this.#selected = selectedSpan(this.#list);
    if (!before && !this.#selected) return;
    this.#selecting = !!this.#selected && getSelection()?.type === "Range";
    if (this.#selecting) this.#following = false;
    else this.#paused = wasSelecting;
    this.settle();
  }
}
