import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { launchChromium } from "../scripts/chromium.js";
import { DIST } from "./build.js";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };
// The clock in the probe's worker needs shared memory.
const ISOLATED = {
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-embedder-policy": "credentialless",
};

/** A server for the built pages, and a browser that can reach nothing else. */
export async function openStage() {
  const served = new Set();
  const server = createServer((request, response) => {
    const file = join(DIST, new URL(request.url, "http://127.0.0.1").pathname);
    const type = TYPES[extname(file)];
    if (!type || !existsSync(file)) return response.writeHead(404).end();
    served.add(file);
    response.writeHead(200, { "content-type": type, ...ISOLATED }).end(readFileSync(file));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${server.address().port}`;
  const browser = await launchChromium();

  /** Runs a scenario on a fresh page. What goes wrong is part of the result. */
  async function measure(target, scenario) {
    const page = await browser.newPage({ viewport: { width: 820, height: 620 } });
    const errors = new Set();
    served.clear();
    page.on("pageerror", (error) => errors.add(error.message));
    try {
      await page.route(
        (url) => url.origin !== origin,
        (route) => route.abort(),
      );
      await page.addInitScript({ path: join(import.meta.dirname, "probe.js") });
      await page.goto(`${origin}/${target}/index.html`);
      const cdp = await page.context().newCDPSession(page);
      // The thread's own CPU time, which leaves out the time that it waits for a core.
      await cdp.send("Performance.enable", { timeDomain: "threadTicks" });
      const result = await scenario({ page, cdp, target, served });
      return errors.size ? { ...result, wrong: [...errors].join("; ") } : result;
    } catch (error) {
      return { failed: error.message };
    } finally {
      await page.close();
    }
  }

  return {
    measure,
    browserVersion: browser.version(),
    close: () => browser.close().then(() => server.close()),
  };
}
