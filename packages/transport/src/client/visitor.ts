import { call, type Site } from "./http.js";
import { STORAGE_PREFIX, store } from "./page.js";

const keyOf = ({ endpoint }: Site): string => `${STORAGE_PREFIX}visitor:${endpoint}`;

export function visitorToken(site: Site): string | undefined {
  const { storage, shared } = site.page;
  return storage?.getItem(keyOf(site)) ?? (shared.get(keyOf(site)) as string | undefined);
}

/** Gets a token in place of `refused`. Every reader in every tab ends up with the same one. */
export function becomeVisitor(site: Site, refused: string | undefined): Promise<string> {
  const { page } = site;
  const key = keyOf(site);
  const another = (): string | undefined => (visitorToken(site) === refused ? undefined : visitorToken(site));
  async function mint(): Promise<string> {
    const minted = another() ?? (await call(site, "createVisitor", {}, {})).token;
    // Without locks, another tab may have been quicker.
    const token = another() ?? minted;
    page.shared.set(key, token);
    store(page, key, token);
    return token;
  }
  const underWay = `minting:${key}`;
  if (!page.shared.has(underWay)) {
    page.shared.set(
      underWay,
      page.lock(key, mint).finally(() => page.shared.delete(underWay)),
    );
  }
  return page.shared.get(underWay) as Promise<string>;
}
