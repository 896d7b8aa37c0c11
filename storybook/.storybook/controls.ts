import type { Decorator, Preview } from "@storybook/web-components-vite";
import { all } from "../../packages/elements/src/test/dom.js";

/** Sets the controls' values on the story's element, which may lie in a shadow root. */
export const applyControls: Decorator = (story, { component, args, canvasElement }) => {
  requestAnimationFrame(() => {
    for (const element of component ? all(canvasElement, component) : []) Object.assign(element, args);
  });
  return story();
};

/** Only a property can be set, and a function cannot be typed in. */
export const onlyPropertiesHaveControls: NonNullable<Preview["argTypesEnhancers"]>[number] = ({ argTypes }) =>
  Object.fromEntries(
    Object.entries(argTypes).map(([name, argType]) => {
      const settable = isProperty(name, argType.table?.category) && !NOT_DATA.includes(name);
      return [
        name,
        settable
          ? { ...argType, ...controlFor(argType.table?.type?.summary) }
          : { ...argType, control: false },
      ];
    }),
  );

const NOT_DATA = [
  "conversation",
  "backend",
  "getToken",
  "request",
  "fenceRenderers",
  "renderers",
  "dropTarget",
];

/** A property that shares its attribute's name is listed only as that attribute. */
function isProperty(name: string, category: string | undefined): boolean {
  return category === "properties" || (category === "attributes" && !name.includes("-"));
}

function controlFor(type = ""): object {
  const options = [...type.matchAll(/(?<!\[)"([^"]+)"/g)].map(([, option]) => option);
  if (options.length > 0) return { control: { type: "inline-radio" }, options };
  const kind = /^(string|number|boolean)( \| undefined)?$/.exec(type)?.[1] ?? "object";
  return { control: { type: kind === "string" ? "text" : kind } };
}
