// Knows who the page is to the server, and makes calls as that actor and no other.
import type { Bootstrap, Input, OperationName, Output } from "../protocol/operations.js";
import { AssistantError, isAssistantError, messageOf } from "../protocol/problem.js";
import { call, toAssistantError, type Site } from "./http.js";
import { becomeVisitor, visitorToken } from "./visitor.js";

export interface Identity {
  actorKey: string;
  token?: string;
}

export interface Session {
  readonly site: Site;
  /** Each is called as soon as the actor turns out to be another, or nobody. */
  readonly watchers: Set<(actorKey: string | null) => void>;
  /** Asks the server anew. */
  identify(): Promise<Identity>;
  /** Runs `action` with the current credentials, and once more if the same actor has newer ones. */
  asActor<Result>(action: (identity: Identity) => Promise<Result>): Promise<Result>;
  call<Name extends OperationName>(
    name: Name,
    input: Input<Name> & { conversationId?: string },
    signal?: AbortSignal,
  ): Promise<Output<Name>>;
}

export function createSession(site: Site): Session {
  const watchers: Session["watchers"] = new Set();
  let current: Identity | null = null;
  let asked = 0;
  let heeded = 0;

  async function identify(): Promise<Identity> {
    const question = ++asked;
    const found = (await findIdentity(site, current?.token)) ?? (await afterRenewal(site));
    // An answer that was overtaken by a later one is out of date.
    if (question > heeded) {
      const changed = found?.actorKey !== current?.actorKey;
      heeded = question;
      current = found;
      if (changed) for (const watcher of [...watchers]) watcher(found?.actorKey ?? null);
    }
    if (current) return current;
    const detail = "You are not signed in. Sign in, and try again.";
    throw new AssistantError({ code: "unauthenticated", detail, status: 401 });
  }

  async function asActor<Result>(action: (identity: Identity) => Promise<Result>): Promise<Result> {
    const identity = current ?? (await identify());
    try {
      return await action(identity);
    } catch (error) {
      if (!isAssistantError(error) || (error.problem.status !== 401 && error.code !== "actor_changed"))
        throw error;
      const fresh = await identify().catch(() => null);
      // What one actor wrote never goes out as another.
      if (fresh?.actorKey !== identity.actorKey) throw error;
      return action(fresh);
    }
  }

  return {
    site,
    watchers,
    identify,
    asActor,
    call: (name, input, signal) => asActor((identity) => call(site, name, input, identity, signal)),
  };
}

async function findIdentity(site: Site, lastToken: string | undefined): Promise<Identity | null> {
  const as = (token: string | undefined, { actorKey }: Bootstrap): Identity | null =>
    actorKey === null ? null : { actorKey, token };
  const ask = async (token: string | undefined): Promise<Identity | null> =>
    as(token, await bootstrap(site, token));
  if (site.auth === "cookie") return ask(undefined);
  if (site.auth === "token") {
    const withNewToken = async (): Promise<Identity | null> => {
      const token = await hostToken(site);
      return token ? ask(token) : null;
    };
    return (await (lastToken ? ask(lastToken) : withNewToken())) ?? withNewToken();
  }
  const token = visitorToken(site);
  const answer = await bootstrap(site, token);
  return as(token, answer) ?? (answer.visitors ? ask(await becomeVisitor(site, token)) : null);
}

/** A host's `request` may renew its session at a 401, which the bootstrap never gives. So it is shown one. */
async function afterRenewal(site: Site): Promise<Identity | null> {
  if (!site.options.request || site.auth === "token") return null;
  const refused = await call(site, "list", { limit: 1 }, {}).then(
    () => false,
    (error: AssistantError) => error.problem.status === 401,
  );
  return refused ? null : findIdentity(site, undefined);
}

async function hostToken({ options }: Site): Promise<string | null | undefined> {
  try {
    return await options.getToken?.();
  } catch (cause) {
    throw new AssistantError(
      { code: "token_failed", detail: `getToken failed: ${messageOf(cause)}` },
      { cause },
    );
  }
}

async function bootstrap(site: Site, token: string | undefined): Promise<Bootstrap> {
  try {
    return await call(site, "bootstrap", {}, { token });
  } catch (error) {
    const failure = toAssistantError(site, error);
    // The application's own middleware may refuse before we are asked.
    if (failure.problem.status === 401) return { protocolVersion: 0, actorKey: null, visitors: false };
    if (failure.code !== "network_error" || (token === undefined && site.auth !== "cookie")) throw failure;
    // A browser hides a refused origin from a request with credentials, and shows it to a bare one.
    const bare = await call({ ...site, auth: "auto" }, "bootstrap", {}, {}).catch((e: unknown) => e);
    throw isAssistantError(bare) && bare.code === "origin_not_allowed" ? bare : failure;
  }
}
