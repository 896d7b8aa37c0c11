// `npm test`: everything but the slow suites.
import { ensureChromium } from "./chromium.js";
import { ensureDependencies } from "./setup.js";
import { runSteps } from "./steps.js";

ensureDependencies();
await ensureChromium();
await runSteps([
  ["types and build", "npm run --silent build"],
  ["end to end", "npx vitest run --project e2e", "alongside"],
  ["format", "npx prettier --check --cache --log-level warn .", "alongside"],
  ["lint", "npm run --silent lint", "alongside"],
  ["unit", "npx vitest run --project unit"],
  ["elements", "npx wtr"],
]);
