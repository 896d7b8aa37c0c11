/** So long without a drawing is a pause. */
const PAUSE_MS = 700;

/** Marks an element while an answer pauses. It has its own clock, so that arriving text sets no timer. */
export class Pauses {
  readonly #look: () => void;
  #timer: ReturnType<typeof setInterval> | undefined;

  constructor(element: Element, drawnAt: () => number) {
    this.#look = () => element.classList.toggle("paused", performance.now() - drawnAt() > PAUSE_MS);
  }

  watch(working: boolean): void {
    clearInterval(this.#timer);
    if (working) this.#timer = setInterval(this.#look, PAUSE_MS);
  }
}
