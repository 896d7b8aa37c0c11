import { expect } from "chai";
import { css, html, LitElement } from "lit";
import { mount, textOf, unmountAll, until } from "../test/dom.js";
import { LazyView, type View } from "./lazy-view.js";

afterEach(unmountAll);

const view: View = {
  styles: [
    css`
      p {
        color: rgb(1, 2, 3);
      }
    `,
  ],
  render: () => html`<p>Loaded</p>`,
};

class Shell extends LitElement {
  needed = false;
  failing = false;
  loads = 0;
  readonly lazy = new LazyView(this, async () => {
    this.loads++;
    if (this.failing) throw new Error("The chunk did not arrive.");
    return view;
  });

  async redraw(): Promise<void> {
    this.requestUpdate();
    await this.updateComplete;
  }

  protected override render(): unknown {
    return this.lazy.render(this.needed);
  }
}
customElements.define("lazy-shell", Shell);

async function expectStyledView(shell: Shell): Promise<void> {
  const text = await until(() => shell.shadowRoot?.querySelector("p"));
  expect(getComputedStyle(text).color).to.equal("rgb(1, 2, 3)");
}

describe("a lazy view", () => {
  it("is fetched once, when it is first needed, and comes with its styles", async () => {
    const shell = mount<Shell>(html`<lazy-shell></lazy-shell>`);
    await shell.redraw();
    expect([shell.loads, textOf(shell)]).to.deep.equal([0, ""]);
    shell.needed = true;
    await shell.redraw();
    await expectStyledView(shell);
    await shell.redraw();
    expect([shell.loads, shell.shadowRoot?.adoptedStyleSheets.length]).to.deep.equal([1, 1]);
  });

  it("can be loaded before its element is in a page", async () => {
    const shell = new Shell();
    await shell.lazy.load();
    mount(html`${shell}`);
    await expectStyledView(shell);
  });

  it("is asked for again after a failure", async () => {
    const shell = mount<Shell>(html`<lazy-shell></lazy-shell>`);
    shell.failing = true;
    expect(await shell.lazy.load().catch(String)).to.contain("did not arrive");
    Object.assign(shell, { failing: false, needed: true });
    await shell.redraw();
    await expectStyledView(shell);
  });
});
