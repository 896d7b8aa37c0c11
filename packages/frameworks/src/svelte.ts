// Importing this defines the elements, and types their tags in Svelte's templates.
import type { HTMLAttributes } from "svelte/elements";
import "./props.js";
import type { EventType, Listener, Properties, Tag } from "./props.js";

type Kebab<Text> = Text extends `${infer First}${infer Rest}`
  ? `${First extends Lowercase<First> ? First : `-${Lowercase<First>}`}${Kebab<Rest>}`
  : "";

/** Text alone: Svelte writes `false` into an attribute, where it would mean true. */
type Attributes<Props> = {
  [Name in keyof Props as NonNullable<Props[Name]> extends string ? Kebab<Name> : never]: Props[Name];
};

type Props<Element extends HTMLElement> = HTMLAttributes<Element> &
  Properties<Element> &
  Attributes<Properties<Element>> & { [Type in EventType as `on${Type}`]?: Listener<Type> };

type Elements = { [Name in Tag]: Props<HTMLElementTagNameMap[Name]> };

declare module "svelte/elements" {
  // eslint-disable-next-line @typescript-eslint/no-empty-object-type -- Only an interface can be merged.
  interface SvelteHTMLElements extends Elements {}
}
