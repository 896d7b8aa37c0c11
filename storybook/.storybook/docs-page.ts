import { ArgTypes, Description, Primary, Title } from "@storybook/addon-docs/blocks";
import { createElement, Fragment, type ReactElement } from "react";

/** One live story only, because each starts a server of its own. */
export function docsPage(): ReactElement {
  return createElement(
    Fragment,
    null,
    ...[Title, Description, Primary, ArgTypes].map((block) => createElement(block)),
  );
}
