import { expect } from "vitest";
import { textOf, visit } from "./visitor.js";

/** Checks that the server at `url` has the script at /assistant, and that the demo engine answers there. */
export async function expectDemoAssistant(url: string): Promise<void> {
  const script = await fetch(`${url}/assistant/elements.js`);
  expect(script.headers.get("content-type")).toContain("javascript");
  expect(await script.text()).toContain("assistant-conversation");

  const visitor = await visit(url);
  expect((await visitor.send("Hello")).status).toBe(202);
  await visitor.turn((turn) => textOf(turn, "assistant").includes("Demo engine."));
}
