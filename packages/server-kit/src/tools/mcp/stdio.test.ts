import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test, vi } from "vitest";
import { currentTime, mcpTools } from "../../tools.js";
import { withTools } from "../test/with-tools.js";
import { referenceScript } from "./test/servers.js";

const REFERENCE = `import(${JSON.stringify(pathToFileURL(referenceScript))})`;

/** A program that first notes its process id. */
function program(code: string) {
  const cwd = mkdtempSync(join(tmpdir(), "assistant-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const args = ["-e", `fs.writeFileSync("pid", String(process.pid)); ${code}`];
  return {
    address: { command: process.execPath, args, cwd, listTimeoutMs: 60_000 },
    pid: () => Number(readFileSync(join(cwd, "pid"), "utf8")),
  };
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

test("gives a process no provider key, starts it again after a crash, and ends it with the runtime", async () => {
  vi.stubEnv("OPENAI_API_KEY", "made-up-key");
  onTestFinished(() => void vi.unstubAllEnvs());
  const { address, pid } = program(REFERENCE);
  const { ask, runtime } = await withTools({ reference: mcpTools({ ...address, env: { SHOP: "pots" } }) });
  const seen = JSON.parse((await ask(["get-env"])).results[0]);
  expect(seen.SHOP).toBe("pots");
  expect(Object.keys(seen)).not.toContain("OPENAI_API_KEY");

  const first = pid();
  process.kill(first, "SIGKILL");
  await expect.poll(() => isRunning(first), { timeout: 15_000 }).toBe(false);
  await expect
    .poll(async () => (await ask(["echo", { message: "again" }])).results, { timeout: 15_000 })
    .toEqual(["Echo: again"]);

  await runtime.close();
  expect(pid()).not.toBe(first);
  expect(isRunning(pid())).toBe(false);
});

test("answers without a process that never speaks, and ends it although it ignores being asked to", async () => {
  const { address, pid } = program('setInterval(() => {}, 1000); process.on("SIGTERM", () => {})');
  const { ask, runtime, logged } = await withTools({ mute: mcpTools({ ...address, listTimeoutMs: 20 }) });
  expect((await ask()).turn.status).toBe("complete");
  expect(logged[0].message).toMatch(/tools.mute gave no tools: .*within 20 ms/);
  await vi.waitFor(() => expect(pid()).toBeGreaterThan(0), { timeout: 15_000 });
  await runtime.close();
  await expect.poll(() => isRunning(pid()), { timeout: 15_000 }).toBe(false);
});

test("logs why a process did not start, without its secrets, and keeps the other tools", async () => {
  const { address } = program('console.error("Bad token", process.env.TOKEN); process.exitCode = 1');
  const { ask, logged } = await withTools({
    crashes: mcpTools({ ...address, env: { TOKEN: "made-up-token" } }),
    absent: mcpTools({ command: join(address.cwd, "absent --flag") }),
    time: currentTime(),
  });
  expect((await ask()).offered).toEqual(["time"]);
  expect(logged.map(({ message }) => message).sort()).toEqual([
    expect.stringMatching(/tools.absent .*ENOENT.*put arguments in "args"/),
    expect.stringMatching(/tools.crashes .*It wrote: Bad token \[removed\]$/),
  ]);
});
