import { esbuildPlugin } from "@web/dev-server-esbuild";
import { chromeLauncher } from "@web/test-runner-chrome";
import { emulateMediaPlugin, sendKeysPlugin, sendMousePlugin } from "@web/test-runner-commands/plugins";
import { chromiumArgs, ensureChromium } from "./scripts/chromium.js";

/** Dependencies that come only as CommonJS, and require nothing. */
const COMMON_JS = ["/highlight.js/lib/core.js", "/ipaddr.js"];

const commonJsPlugin = {
  name: "common-js",
  transform: ({ path, body }) =>
    COMMON_JS.some((ending) => path.endsWith(ending))
      ? `const module = { exports: {} };${body}\nexport default module.exports;`
      : undefined,
};

export default {
  files: "packages/elements/src/**/*.test.ts",
  nodeResolve: { browser: true, exportConditions: ["browser", "production"] },
  // Key presses go to the focused page, so only one may be open.
  concurrency: 1,
  browsers: [
    chromeLauncher({ launchOptions: { executablePath: await ensureChromium(), args: chromiumArgs } }),
  ],
  plugins: [
    esbuildPlugin({ ts: true, target: "es2022", tsconfig: "tsconfig.base.json" }),
    commonJsPlugin,
    sendKeysPlugin(),
    sendMousePlugin(),
    emulateMediaPlugin(),
  ],
  middleware: [
    (context, next) => {
      if (context.url === "/mockServiceWorker.js") context.url = "/node_modules/msw/lib/mockServiceWorker.js";
      return next();
    },
  ],
  testFramework: { config: { timeout: 20_000 } },
  // Unbundled, nanostores reads process.env.
  testRunnerHtml: (framework) => `<!doctype html>
    <html lang="en">
      <body>
        <script>globalThis.process = { env: { NODE_ENV: "production" } };</script>
        <script type="module" src="${framework}"></script>
      </body>
    </html>`,
};
