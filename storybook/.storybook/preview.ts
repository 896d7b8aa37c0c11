import type { Preview } from "@storybook/web-components-vite";
import "../../packages/elements/src/index.js";
import { closeServers } from "../../packages/elements/src/test/server.js";
import "./preview.css";

const preview: Preview = {
  parameters: { layout: "fullscreen", backgrounds: { disable: true } },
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
    (story, { globals }) => {
      document.documentElement.style.colorScheme = globals.scheme;
      return story();
    },
  ],
};

export default preview;
