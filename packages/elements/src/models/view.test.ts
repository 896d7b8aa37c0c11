import { expect } from "chai";
import { cleanUp, mountChat } from "../test/chat.js";
import { all, part, textOf, until } from "../test/dom.js";
import { serve } from "../test/server.js";

afterEach(cleanUp);

it("cuts a long Latin name short at its end, also in a right-to-left page", async () => {
  const models = [{ provider: "test", model: "long", label: "A model with a rather long name" }];
  const { element } = await mountChat(await serve({ runtime: { models } }), { dir: "rtl" });
  element.style.width = "320px";
  const opener = await part(element, "models-button");
  await until(() => textOf(opener).startsWith("A model"));
  const [name] = all(opener, ".name");
  const text = new Range();
  text.selectNodeContents(name);
  expect(name.scrollWidth).to.be.above(name.clientWidth);
  expect(text.getBoundingClientRect().left).to.be.closeTo(name.getBoundingClientRect().left, 1);
});
