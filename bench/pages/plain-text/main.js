// A reference, not a limit: no markdown, every turn in the DOM, and one append each frame.
const app = document.getElementById("app");
app.style.cssText += "overflow-y: auto; white-space: pre-wrap";
const add = (text) => app.appendChild(document.createElement("div")).appendChild(new Text(text));
const follow = () => (app.scrollTop = app.scrollHeight);
let node;
let pending = "";

function flush() {
  const atBottom = app.scrollHeight - app.clientHeight - app.scrollTop < 4;
  const [rest, ...paragraphs] = pending.split("\n\n");
  node.appendData(rest);
  for (const paragraph of paragraphs) node = add(paragraph);
  pending = "";
  if (atBottom) follow();
}

window.bench = {
  load(turns) {
    for (const turn of turns) [turn.user, turn.assistant].forEach(add);
    follow();
  },
  begin() {
    add("Go");
    node = add("");
    follow();
  },
  push(chunk) {
    if (!pending) requestAnimationFrame(flush);
    pending += chunk;
  },
  end() {},
  scroller: () => app,
};
