// The entry of `elements.js`. The server that serves that script answers in the same folder.
import { defaults } from "./conversation/default-endpoint.js";

export * from "./index.js";

defaults.endpoint = import.meta.url.replace(/\/[^/?#]*([?#].*)?$/, "");
