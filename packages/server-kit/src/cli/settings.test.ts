import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { readConfigFile } from "./config-file.js";
import { parseFlags } from "./flags.js";
import { connectModel } from "./providers.js";

function fileHolding(name: string, content: string | Buffer): string {
  const folder = mkdtempSync(join(tmpdir(), "assistant-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

test("reads flags as people type them", () => {
  const origins = ["--allow-origin", "HTTPS://Shop.example:443/", "--allow-origin=http://localhost:5173"];
  expect(parseFlags([...origins, "--port=0", "--system-prompt", "- Be brief."])).toEqual({
    settings: {
      port: 0,
      systemPrompt: "- Be brief.",
      allowOrigins: ["https://shop.example", "http://localhost:5173"],
    },
  });
});

test("takes a data folder under ~ to be in the home folder, where no shell has expanded it", async () => {
  const data = join(homedir(), "chats");
  expect(parseFlags(["--data=~/chats"])).toEqual({ settings: { data } });
  expect(await readConfigFile(fileHolding("a.json", '{ "data": "~/chats" }'))).toEqual({ data });
});

test.each([
  ["--port 70000", /--port takes a whole number from 0 to 65535, not "70000"/],
  ["--port=", /--port takes/],
  ["--data --port 0", /--data needs a value/],
  ["--model", /--model needs a value/],
  ["--system-prompt Be brief", /"brief" belongs to no flag/],
  ["--allow-origin shop.example", /--allow-origin takes an origin/],
  ["--allow-origin https://shop.example/cart", /with no path/],
  ["--trust-proxy true", /--trust-proxy takes the number of proxies/],
  ["--base-url https://ada:secret@models.example", /^--base-url takes(?!.*secret)/],
])("refuses %s", (line, message) => {
  expect(() => parseFlags(line.split(" "))).toThrow(message);
});

test.each([
  ["gpt-5", /takes PROVIDER\/NAME/],
  ["constructor/x", /The providers are openai, anthropic, google, compatible/],
  ["compatible/llama3", /--base-url/],
])("refuses the model %s", async (model, message) => {
  await expect(connectModel(model, undefined)).rejects.toThrow(message);
});

test("reads JSON as Windows saves it", async () => {
  const file = fileHolding("A.JSON", '\ufeff{\r\n  "systemPrompt": "Café",\r\n  "port": "80"\r\n}\r\n');
  expect(await readConfigFile(file)).toEqual({ systemPrompt: "Café", port: 80 });
});

test.each([
  ["a.yaml", "port: 1", /ends in \.json/],
  ["a.json", '{\n"port": 1,\n}', /not JSON \(.*line 3/],
  ["a.json", "[]", /holds no settings/],
  ["a.json", '{"system-prompt": ""}', /"system-prompt" in .*a\.json is not a setting.*systemPrompt/],
  ["a.json", '{"allowOrigins": "https://shop.example"}', /"allowOrigins" in .* takes a list/],
  [
    "a.json",
    '{"limits": {"queue": 1}}',
    /"limits.queue" in .* is not a setting.*queueLength.*visitorsPerHour/,
  ],
  ["a.json", '{"limits": {"queueLength": -1}}', /"limits.queueLength" in .* takes a number from 0/],
  ["a.mjs", Buffer.from('export default { systemPrompt: "Café" }', "latin1"), /not UTF-8/],
  ["a.mjs", "export const port = 1", /export default/],
  ["a.mjs", 'throw new Error("Broken")', /did not load \(Broken\)/],
])("refuses %s holding %s", async (name, content, message) => {
  await expect(readConfigFile(fileHolding(name, content))).rejects.toThrow(message);
});
