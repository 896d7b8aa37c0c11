export { verifyStorage, type StorageUnderTest } from "./storage/verify/verify-storage.js";
export { scriptedEngine, type ScriptedEngine, type ScriptedRun } from "./testing/scripted-engine.js";
