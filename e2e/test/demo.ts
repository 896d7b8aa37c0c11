import { join } from "node:path";
import { scratchFolder } from "./command.js";
import { addressOf, root, start } from "./programs.js";

/** The address of a demo of the test's own. */
export function startDemo(): Promise<string> {
  return addressOf(
    start([process.execPath, join(root, "demo/server.js"), "--port", "0"], { cwd: scratchFolder() }),
  );
}
