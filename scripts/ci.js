// `npm test`, and then every `test:*` script.
import { readJson } from "./setup.js";
import { runSteps } from "./steps.js";

const suites = Object.keys(readJson("package.json").scripts).filter((name) => name.startsWith("test:"));
await runSteps(
  ["test", ...suites].map((name) => [name, `npm run --silent ${name}`]),
  { skipsFail: true },
);
