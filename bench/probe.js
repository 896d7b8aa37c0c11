// Injected into every page, so it is in no bundle. It relies only on the page's `window.bench`:
//   load(turns)  show a history      begin()  send a prompt, and resolve once the reply can stream
//   push(chunk)  add to the reply    end()    finish the reply      scroller()  the scrolling element
/* global bench */
window.probe = (() => {
  const task = () => new Promise((done) => setTimeout(done));
  const painted = () => new Promise(requestAnimationFrame).then(task);

  let longest = 0;
  new PerformanceObserver((list) => {
    for (const { duration } of list.getEntries()) longest = Math.max(longest, duration);
  }).observe({ type: "longtask" });

  /** Visits the nodes under `parent` from last to first, through open shadow roots, until told to stop. */
  function walkBack(parent, isDone) {
    for (let node = (parent?.shadowRoot ?? parent)?.lastChild; node; node = node.previousSibling) {
      if (walkBack(node, isDone) || isDone(node)) return true;
    }
    return false;
  }

  const holds = (node, word) => node.nodeType === Node.TEXT_NODE && node.data.includes(word);

  /** The text node that holds `word`, if it is among the last fifty. */
  function findNearEnd(word) {
    let left = 50;
    let found;
    walkBack(bench.scroller(), (node) => {
      if (holds(node, word)) found = node;
      return found || (node.nodeType === Node.TEXT_NODE && node.data.trim() && --left === 0);
    });
    return found;
  }

  /** The text and the elements from the last `firstWord` on, which leaves out the history. */
  function readReply(firstWord) {
    const texts = [];
    const counts = {};
    const found = walkBack(bench.scroller(), (node) => {
      if (node.nodeType === Node.TEXT_NODE) texts.push(node.data);
      else if (node.localName) counts[node.localName] = (counts[node.localName] ?? 0) + 1;
      return holds(node, firstWord);
    });
    return found ? { text: texts.reverse().join(""), counts } : { text: "", counts: {} };
  }

  /** A worker keeps the clock, so each chunk is a task, as from a socket, and a slow page falls behind. */
  function feed(text, { size, everyMs, capMs }) {
    const total = Math.ceil(text.length / size);
    const clock = `const start = performance.now(), lock = new Int32Array(new SharedArrayBuffer(4));
      for (let sent = 0; sent < ${total}; sent++) {
        Atomics.wait(lock, 0, 0, start + sent * ${everyMs} - performance.now());
        postMessage(sent);
      }`;
    const worker = new Worker(URL.createObjectURL(new Blob([clock])));
    const start = performance.now();
    return new Promise((done) => {
      worker.onmessage = ({ data: index }) => {
        bench.push(text.slice(index * size, (index + 1) * size));
        if (index + 1 < total && performance.now() - start < capMs) return;
        worker.onmessage = null;
        worker.terminate();
        done((index + 1) / total);
      };
    });
  }

  return {
    task,
    feed,
    readReply,

    async shown(word) {
      while (!findNearEnd(word)) await painted();
      await painted();
    },

    isInView(word) {
      const range = new Range();
      range.selectNodeContents(findNearEnd(word));
      const { bottom } = range.getBoundingClientRect();
      const view = bench.scroller().getBoundingClientRect();
      return bottom > view.top && bottom <= view.bottom + 1;
    },

    /** The times of the frames in which the reply's text differed from the frame before. */
    async advancesUntil(promise, firstWord) {
      const times = [];
      let over = false;
      let before = "";
      promise.then(() => (over = true));
      while (!over) {
        const time = await new Promise(requestAnimationFrame);
        const { text } = readReply(firstWord);
        if (text !== before) times.push(time);
        before = text;
      }
      return times;
    },

    countElements() {
      let count = 0;
      walkBack(bench.scroller(), (node) => void (node.localName && count++));
      return count;
    },

    /** The browser reports only tasks over 50 ms, so 0 means that there was none. */
    takeLongest() {
      const value = longest;
      longest = 0;
      return Math.round(value);
    },
  };
})();
