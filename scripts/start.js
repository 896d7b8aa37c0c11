// `npm start`: from a fresh clone to the running demo.
import { ensureBuild } from "./setup.js";

ensureBuild();
await import("../demo/server.js");
