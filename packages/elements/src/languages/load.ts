const loaders = new Map<string, () => Promise<{ default: object }>>([
  ["ar", () => import("./ar.js")],
  ["de", () => import("./de.js")],
  ["es", () => import("./es.js")],
  ["ja", () => import("./ja.js")],
]);

const asked = new Map<string, object | undefined>();

/** The words of the locale's language, if we have it. The first call fetches them, and calls `onLoad`. */
export function translation(locale: string | undefined, onLoad: () => void): object | undefined {
  const language = locale?.split("-")[0] ?? "";
  const load = loaders.get(language);
  if (load && !asked.has(language)) {
    asked.set(language, undefined);
    load().then(
      (module) => {
        asked.set(language, module.default);
        onLoad();
      },
      // English stands in, and the next element to connect asks again.
      () => asked.delete(language),
    );
  }
  return asked.get(language);
}
