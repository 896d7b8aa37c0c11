// Lets renderers return React's nodes. Portals keep them in the application's tree, with its context.
import { atom, type WritableAtom } from "nanostores";
import { createElement, useMemo, useState, type ReactNode } from "react";
import { createPortal } from "react-dom";
import type { RenderContext, Renderers } from "../../../elements/src/index.js";
import { useStore } from "./use-store.js";

type InReact<Given> = Given extends (...input: infer Input) => unknown
  ? (...input: Input) => ReactNode
  : { [Name in keyof Given]: InReact<Given[Name]> };

/** `Renderers` that return React's nodes. */
export type ReactRenderers = InReact<Renderers>;

type Renderer = (...input: unknown[]) => ReactNode;
type Branch = Renderer | { [name: string]: Branch } | undefined;

interface Drawing {
  key: string;
  node: HTMLElement;
  /** Where its renderer is in `renderers`. */
  path: string[];
  input: unknown[];
}

type Drawings = WritableAtom<readonly Drawing[]>;

const NONE: readonly Drawing[] = [];
let count = 0;

export function usePortals(given: ReactRenderers | undefined): { renderers?: Renderers; portals: ReactNode } {
  const [$drawings] = useState(() => atom(NONE));
  const root = given as Branch;
  const renderers = useMemo(() => toDom(root, [], $drawings) as Renderers | undefined, [root, $drawings]);
  return { renderers, portals: root && createElement(Portals, { root, $drawings }) };
}

function Portals({ root, $drawings }: { root: Branch; $drawings: Drawings }): ReactNode {
  return useStore($drawings, NONE).map(({ key, node, path, input }) => {
    // This render's own function, so that what it closes over is never a render behind.
    const renderer = path.reduce((at, name) => (typeof at === "object" ? at[name] : undefined), root);
    return typeof renderer === "function" ? createPortal(renderer(...input), node, key) : null;
  });
}

function toDom(branch: Branch, path: string[], $drawings: Drawings): unknown {
  if (!branch) return undefined;
  if (typeof branch === "function")
    return (...input: unknown[]) => place($drawings, path, input, isSomething(branch(...input)));
  const entries = Object.entries(branch).map(([name, one]) => [name, toDom(one, [...path, name], $drawings)]);
  return Object.fromEntries(entries);
}

function isSomething(content: ReactNode): boolean {
  return content !== undefined && content !== null && content !== false;
}

/** The same node and key for as long as the drawing lasts, so that its component keeps its state. */
function place($drawings: Drawings, path: string[], input: unknown[], shown: boolean): Node | undefined {
  const { previous, signal } = input.at(-1) as RenderContext;
  const known = $drawings.get().find(({ node }) => node === previous);
  const without = (key?: string): Drawing[] => $drawings.get().filter((one) => one.key !== key);
  if (!shown) return void (known && $drawings.set(without(known.key)));

  const { key, node } = known ?? { key: String(++count), node: document.createElement("div") };
  if (!known) {
    node.style.display = "contents";
    signal.addEventListener("abort", () => $drawings.set(without(key)));
  }
  const drawing = { key, node, path, input };
  const all = $drawings.get();
  $drawings.set(known ? all.map((one) => (one === known ? drawing : one)) : [...all, drawing]);
  return node;
}
