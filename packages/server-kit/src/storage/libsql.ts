import type Libsql from "libsql";
import { closeSync, openSync } from "node:fs";
import { createRequire } from "node:module";
import { codeOf, StorageError } from "./errors.js";

export type Database = Libsql.Database;

/** Opens a database, which only its owner can read if it is new. The driver loads on first use. */
export function openDatabase(path: string): Database {
  createPrivateFile(path);
  const Driver = createRequire(import.meta.url)("libsql") as typeof Libsql;
  return new Driver(path);
}

/** It never opens a file that exists: closing one drops every lock that this process has on it. */
export function createPrivateFile(path: string): void {
  try {
    closeSync(openSync(path, "wx", 0o600));
  } catch (error) {
    if (codeOf(error) !== "EEXIST") throw error;
  }
}

/**
 * Makes this the only user of `guarded`, and returns the function that ends that. Node cannot lock
 * a file, so SQLite does. The operating system holds the lock, and frees it when the process dies.
 */
export function lockExclusively(lockFile: string, guarded: string): () => void {
  const lock = openDatabase(lockFile);
  try {
    lock.exec("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE");
  } catch (error) {
    lock.close();
    if (codeOf(error) !== "SQLITE_BUSY") throw error;
    const message = `${guarded} is in use by another server. Stop that one, or give this one its own data.`;
    throw new StorageError("storage_in_use", message, error);
  }
  return () => {
    lock.exec("ROLLBACK");
    lock.close();
  };
}
