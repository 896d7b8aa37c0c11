import { readdirSync, statSync, watch } from "node:fs";
import { join } from "node:path";

/**
 * Calls `onChange(path)` for each change under `folder`, and returns the function that ends that.
 * On Linux, Node's own recursive watch loses a file once an editor has saved it by renaming a copy.
 */
export function watchTree(folder, onChange) {
  const inner = new Map();

  function follow(name) {
    // An installed demo has thousands of folders there.
    if (name === "node_modules") return;
    const path = join(folder, name);
    inner.get(name)?.();
    inner.delete(name);
    if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) inner.set(name, watchTree(path, onChange));
  }

  const watcher = watch(folder, (event, name) => {
    if (event === "rename" && name) follow(name);
    onChange(join(folder, name ?? ""));
  });
  readdirSync(folder).forEach(follow);
  return () => {
    watcher.close();
    for (const stop of inner.values()) stop();
  };
}
