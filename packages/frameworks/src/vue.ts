// Importing this defines the elements, and types their tags in Vue's templates.
import type { DefineComponent, HTMLAttributes } from "vue";
import "./props.js";
import type { Listeners, Properties, Tag } from "./props.js";

type Props<Element> = Properties<Element> & Listeners & Omit<HTMLAttributes, keyof Properties<Element>>;

type Components = { [Name in Tag]: DefineComponent<Props<HTMLElementTagNameMap[Name]>> };

declare module "vue" {
  // eslint-disable-next-line @typescript-eslint/no-empty-object-type -- Only an interface can be merged.
  interface GlobalComponents extends Components {}
  interface HTMLAttributes {
    /** Vue's types leave out the native attribute, which fills our slots. */
    slot?: string;
  }
}
