import type { StorybookConfig } from "@storybook/web-components-vite";

const config: StorybookConfig = {
  framework: "@storybook/web-components-vite",
  stories: ["../stories/*.stories.ts"],
  addons: ["@storybook/addon-a11y", "@storybook/addon-docs"],
  staticDirs: [{ from: "../../node_modules/msw/lib/mockServiceWorker.js", to: "/mockServiceWorker.js" }],
  core: { disableTelemetry: true, disableWhatsNewNotifications: true },
  // The stories use the elements' source, which lies outside this folder.
  viteFinal: (vite) => ({
    ...vite,
    server: { ...vite.server, fs: { allow: [".."] } },
    // The minifier rewrites light-dark() into variables that only its own color-scheme rules set.
    build: { ...vite.build, chunkSizeWarningLimit: Infinity, cssMinify: false },
  }),
};

export default config;
