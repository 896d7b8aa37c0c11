export { anonymousVisitors } from "./handler/visitors.js";
export { createAssistantServer } from "./hosts/express/create-server.js";
export { createNodeHandler } from "./hosts/node/create-handler.js";
export { diskAttachments } from "./storage/disk-attachments.js";
export { fileStorage } from "./storage/file.js";
export { sqliteStorage } from "./storage/sqlite.js";

export type { AssistantServer, AttachOptions, ServerOptions } from "./hosts/express/create-server.js";
export type { NodeHandler } from "./hosts/node/create-handler.js";
