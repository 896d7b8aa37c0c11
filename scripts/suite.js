// Runs one of the slow suites in e2e/slow, a file or a folder. Each installs whatever else it needs.
import { ensureBuild, run } from "./setup.js";

ensureBuild();
process.exitCode = run(`npx vitest run e2e/slow/${process.argv[2]}`) ? 0 : 1;
