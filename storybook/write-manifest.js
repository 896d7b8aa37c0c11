// `npm run manifest`
import { writeFileSync } from "node:fs";
import { ensureStorybook } from "./setup.js";

ensureStorybook();
const { MANIFEST, makeManifest } = await import("./manifest.js");
writeFileSync(MANIFEST, makeManifest());
