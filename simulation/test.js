// `npm run test:simulation`. It reads the source, so it needs no build.
import { ensureDependencies, run } from "../scripts/setup.js";

ensureDependencies();
process.exitCode = run("npx vitest run --project simulation") ? 0 : 1;
