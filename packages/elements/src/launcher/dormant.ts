import type { ReactiveElement } from "lit";

/** What an element inside a launcher needs of it. */
export interface Waker extends Element {
  /** Those who wait for its first opening; null after that. Undefined until it has been upgraded. */
  sleepers?: Set<ReactiveElement> | null;
}

/** Whether `element` is, or is in, a launcher that was never opened. It is rendered again once that opens. */
export function isDormant(element: ReactiveElement): boolean {
  const launcher = launcherAround(element);
  return !!launcher?.sleepers?.add(element);
}

function launcherAround(element: Element | undefined): Waker | undefined {
  return (
    element &&
    (element.closest("assistant-launcher") ?? launcherAround((element.getRootNode() as ShadowRoot).host))
  );
}
