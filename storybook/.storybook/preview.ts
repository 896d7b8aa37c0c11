import { setCustomElementsManifest, type Preview } from "@storybook/web-components-vite";
import manifest from "../../custom-elements.json";
import "../../packages/elements/src/index.js";
import { closeServers } from "../../packages/elements/src/test/server.js";
import { applyControls, onlyPropertiesHaveControls } from "./controls.js";
import { docsPage } from "./docs-page.js";
import "./preview.css";

setCustomElementsManifest(manifest);

const preview: Preview = {
  tags: ["autodocs"],
  parameters: {
    layout: "fullscreen",
    backgrounds: { disable: true },
    docs: { page: docsPage, story: { inline: false, height: "520px" }, canvas: { sourceState: "none" } },
  },
  argTypesEnhancers: [Object.assign(onlyPropertiesHaveControls, { secondPass: true })],
  initialGlobals: { scheme: "light dark" },
  globalTypes: {
    scheme: {
      description: "The page's colour scheme",
      toolbar: {
        icon: "contrast",
        dynamicTitle: true,
        items: [
          { value: "light dark", title: "System" },
          { value: "light", title: "Light" },
          { value: "dark", title: "Dark" },
        ],
      },
    },
  },
  beforeEach: () => closeServers,
  decorators: [
    applyControls,
    (story, { globals }) => {
      document.documentElement.style.colorScheme = globals.scheme;
      return story();
    },
  ],
};

export default preview;
