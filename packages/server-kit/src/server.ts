export { anonymousVisitors } from "./handler/visitors.js";
export { createAssistantServer } from "./hosts/express/create-server.js";
export { diskAttachments } from "./storage/disk-attachments.js";
export { fileStorage } from "./storage/file.js";
export { sqliteStorage } from "./storage/sqlite.js";

export type { AssistantServer, ServerOptions } from "./hosts/express/create-server.js";
export type { AttachOptions } from "./hosts/express/upgrades.js";
