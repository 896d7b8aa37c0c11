// The command-line server, with the demo's page in place of its own.
import { join } from "node:path";
import { serve } from "../dist/server-kit/src/cli/serve.js";

await serve(process.argv.slice(2), { pages: process.env.DEMO_PAGES ?? join(import.meta.dirname, "pages") });
