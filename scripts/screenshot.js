// `npm run screenshot`: makes the README's pictures by using the demo.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { launchChromium } from "./chromium.js";
import { ensureBuild, root } from "./setup.js";

const MESSAGES = [
  "Help me plan a trip",
  "Show me the code to embed this",
  "What is the formula for compound interest?",
];

ensureBuild();
const data = mkdtempSync(join(tmpdir(), "assistant-screenshot-"));
const flags = ["--port", "0", "--data", data];
const server = spawn(process.execPath, [join(root, "demo/server.js"), ...flags], {
  stdio: ["ignore", "pipe", "inherit"],
});
const [url] = /http:\S+/.exec(await once(server.stdout, "data"));
const browser = await launchChromium();
try {
  const page = await browser.newPage({
    viewport: { width: 1180, height: 760 },
    deviceScaleFactor: 1.5,
    locale: "en-US",
    reducedMotion: "reduce",
  });
  for (const [index, text] of MESSAGES.entries()) {
    await page.goto(`${url}/#${index}`);
    await page.getByText("How can I help?").waitFor();
    await page.getByRole("textbox", { name: "Message" }).fill(text);
    await page.getByRole("button", { name: "Send", exact: true }).click();
    await page.getByRole("button", { name: "Regenerate" }).waitFor();
  }
  await page.getByRole("button", { name: "Ask me questions" }).waitFor();
  await page.mouse.move(0, 0);
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    await page.screenshot({ path: join(root, `docs/screenshot-${colorScheme}.png`) });
  }
} finally {
  await browser.close();
  server.kill();
  await once(server, "exit");
  rmSync(data, { recursive: true });
}
