import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { watchTree } from "../scripts/watch.js";
import { scratchFolder } from "./test/command.js";

test("npm run dev hears every save that renames a copy over a file, also in a new folder", async () => {
  const [folder, outside] = [scratchFolder(), scratchFolder()];
  const heard = new Set<string>();
  onTestFinished(watchTree(folder, (path: string) => heard.add(path)));
  const untilHeard = (path: string) => expect.poll(() => heard.delete(path), { timeout: 15_000 }).toBe(true);

  mkdirSync(join(folder, "new"));
  await untilHeard(join(folder, "new"));
  for (const text of ["one", "two", "three"]) {
    writeFileSync(join(outside, "copy"), text);
    renameSync(join(outside, "copy"), join(folder, "new/file.ts"));
    await untilHeard(join(folder, "new/file.ts"));
  }
});
