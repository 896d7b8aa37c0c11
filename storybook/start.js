// `npm run storybook`
import { storybook } from "./setup.js";

process.exitCode = storybook("dev --host 127.0.0.1 --port 6006 --no-open --no-version-updates") ? 0 : 1;
