// Between one tab and the server: it drops, delays, repeats and cuts.
import type { Server } from "./server.js";
import { ENDPOINT, type World } from "./world.js";

export interface Device {
  /** Who is signed in. It goes with each request, as a cookie does. */
  actor: string | null;
  online: boolean;
  blocksSockets: boolean;
}

/** Writes whose snapshot this is into an unused field, so that the checks can tell whom a tab shows. */
const stamped = (text: string, actor: string | null) =>
  text.replace('"segmentId":null', `"segmentId":"${actor}"`);
const unstamped = (text: string) => text.replace(/"expectedSegmentId":"\w+"/, '"expectedSegmentId":null');

export function createNetwork(world: World, server: Server, device: Device, tabIsOpen: () => boolean) {
  const { time, chance } = world;
  const latency = () => (world.fault("delay", 0.05) ? chance.below(8000) : 1 + chance.below(60));
  const cookie = () => ({ cookie: device.actor ?? "" });

  /** One direction of a connection. It keeps the order of whatever it delivers. */
  function pipe(deliver: (text: string) => void, cut: () => void) {
    let lastAt = 0;
    let dead = false;
    const inOrder = (action: () => void) => {
      lastAt = Math.max(lastAt, time.now() + latency());
      if (!dead) time.after(lastAt - time.now(), () => tabIsOpen() && action());
    };
    const end = () => {
      inOrder(cut);
      dead = true;
    };
    function send(text: string) {
      if (!device.online || world.fault("silent cut", 0.002)) dead = true;
      if (world.fault("cut", 0.005)) end();
      if (world.fault("dropped frame", 0.02)) return;
      inOrder(() => deliver(text));
      if (world.fault("repeated frame", 0.02)) inOrder(() => deliver(text));
    }
    return { send, end };
  }

  async function serve(url: string, init: RequestInit) {
    await time.sleep(latency());
    const { life, handler } = server.process;
    if (!life.alive) return null;
    if (url.endsWith("/goal") && /"action":"(set|resume)"/.test(init.body as string))
      life.goalsAsked.add(`${init.headers!["cookie"]} ${url.split("/").at(-2)}`);
    const response = await handler.fetch(new Request(url, init));
    world.require(response.status !== 500, () => `500 from ${url}`);
    if (!life.alive) return null;
    if (response.status === 202)
      world.written.get(JSON.parse(init.body as string).messageId)!.acknowledged = true;
    return { response, life };
  }

  function relayStream({ response, life }, actor: string | null, signal: AbortSignal) {
    const reader = response.body.getReader();
    let open = true;
    return new ReadableStream({
      async start(controller) {
        const cut = () => {
          if (open) controller.error(new Error("cut"));
          open = false;
          reader.cancel().catch(() => {});
        };
        const down = pipe((text) => open && controller.enqueue(new TextEncoder().encode(text)), cut);
        signal.addEventListener("abort", cut);
        life.onDeath.add(down.end);
        void (async () => {
          for (let bytes; (bytes = (await reader.read()).value);) {
            down.send(stamped(new TextDecoder().decode(bytes), actor));
          }
          down.end();
        })();
      },
    });
  }

  async function exchange(url: string, { signal, ...given }: RequestInit): Promise<Response> {
    const { actor } = device;
    const body = given.body && unstamped(given.body as string);
    const init = { ...given, body, headers: { ...given.headers, ...cookie() } };
    if (!device.online || world.fault("dropped request", 0.04)) throw new TypeError("dropped");
    const isStream = url.endsWith("/events");
    // A copy can arrive long after the page has given up on the first.
    const late = () => time.after(chance.below(20_000), () => void serve(url, init));
    if (!isStream && world.fault("repeated request", 0.05)) late();
    if (!isStream && world.fault("late request", 0.03)) throw (late(), new TypeError("cut"));
    const served = await serve(url, init);
    await time.sleep(latency());
    if (!tabIsOpen() || world.fault("hung response", 0.01)) await new Promise(() => {});
    if (!served || !device.online || world.fault("dropped response", 0.04)) throw new TypeError("dropped");
    if (world.fault("proxy error", 0.01)) return new Response("Bad gateway", { status: 502 });
    const { response } = served;
    const content =
      isStream && response.ok ? relayStream(served, actor, signal!) : stamped(await response.text(), actor);
    return new Response(content, { status: response.status });
  }

  const request = (url: string, init: RequestInit) =>
    new Promise<Response>((resolve, reject) => {
      init.signal!.addEventListener("abort", () => reject(new Error("aborted")));
      exchange(url, init).then(resolve, reject);
    });

  class WebSocket extends EventTarget {
    #up;

    constructor() {
      super();
      const { actor } = device;
      const upgrade = new Request(`${ENDPOINT}/events`, { headers: cookie() });
      const { life, handler } = server.process;
      const down = pipe(
        (data) => this.dispatchEvent(Object.assign(new Event("message"), { data })),
        () => this.dispatchEvent(new Event("close")),
      );
      if (!life.alive || !device.online || device.blocksSockets) {
        down.end();
        return;
      }
      time.after(0, () => this.dispatchEvent(new Event("open")));
      life.onDeath.add(down.end);
      const peer = {
        send: (text) => down.send(stamped(text, actor)),
        close: down.end,
        bufferedBytes: () => 0,
      };
      const channel = handler.connect(upgrade, peer);
      this.#up = pipe(
        (text) => life.alive && channel.receive(text),
        () => channel.close(),
      );
    }

    send(text: string) {
      this.#up?.send(text);
    }

    close() {
      this.#up?.end();
    }
  }

  return { request, WebSocket };
}
