// Runs one of the slow suites in e2e/slow, by name. Each installs whatever else it needs.
import { ensureBuild, run } from "./setup.js";

ensureBuild();
process.exitCode = run(`npx vitest run --project slow e2e/slow/${process.argv[2]}.test.ts`) ? 0 : 1;
