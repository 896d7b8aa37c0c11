export { verifyStorage, type StorageUnderTest } from "./storage/verify/verify-storage.js";
