// `npm run openapi`
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { ensureBuild, root } from "../setup.js";

ensureBuild();
const { openApiText } = await import("./document.js");
writeFileSync(join(root, "openapi.json"), openApiText());
