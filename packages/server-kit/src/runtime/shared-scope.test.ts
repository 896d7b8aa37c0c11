import { expect, it } from "vitest";
import { testRuntime } from "../test/fixtures.js";

async function start() {
  const { runtime } = testRuntime({ scope: () => "team" });
  const open = (actor: string) => runtime.open({ id: "chat", context: { actor } });
  return { ada: await open("ada"), bo: await open("bo") };
}

it("in a shared scope, one actor's messageId gives another no receipt", async () => {
  const { ada, bo } = await start();
  const message = { messageId: "m", text: "Hi" };
  await ada.send(message);
  await expect(bo.send(message)).rejects.toMatchObject({ code: "message_conflict" });
});

it("in a shared scope, only its sender can take back a queued message", async () => {
  const { ada, bo } = await start();
  await ada.send({ messageId: "first", text: "One" });
  const { messageId, turnId } = await ada.send({ messageId: "second", text: "Two" });
  await expect(bo.withdraw({ messageId })).rejects.toMatchObject({ code: "forbidden" });
  await expect(bo.cancel({ turnId })).rejects.toMatchObject({ code: "forbidden" });
  expect((await ada.read()).queue).toHaveLength(1);
});
