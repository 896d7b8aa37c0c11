import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import * as v from "valibot";
import { expect, it } from "vitest";
import { defineTool } from "../../runtime.js";
import { asked, call } from "../../test/calls.js";

setFlagsFromString("--expose-gc");
const collectGarbage = runInNewContext("gc");

it("lets go of a listener that a tool leaves on its signal", async () => {
  let listener;
  const look = defineTool({
    description: "Looks an order up.",
    input: v.object({}),
    handler(_, { signal }) {
      listener = new WeakRef(() => {});
      signal.addEventListener("abort", listener.deref());
    },
  });
  const { run, answer } = await asked({ tools: { look } });
  call(run, "look").finish();
  await answer();
  await expect.poll(() => (collectGarbage(), listener.deref() === undefined)).toBe(true);
});
