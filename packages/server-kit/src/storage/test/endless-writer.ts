// A process to kill. It raises two records together, and prints each number once it is acknowledged.
import { fileStorage } from "../file.js";
import { sqliteStorage } from "../sqlite.js";

const [kind, data] = process.argv.slice(2) as [string, string];
const storage =
  kind === "file" ? fileStorage({ directory: data }) : sqliteStorage({ file: `${data}/assistant.db` });

// It ends by itself if the test that started it is gone.
const deadline = Date.now() + 60_000;
for (let n = 1; Date.now() < deadline; n++) {
  await storage.write({ scope: "scope", id: "key" }, async (tx) => {
    await tx.put("items", "a", n);
    await tx.put("items", "padding", "x".repeat(50_000 + n));
    await tx.put("items", "z", n);
  });
  console.log(String(n));
}
