// Times what the page does, from inside it.
window.probe = {
  /** WebKit paints in the task that runs a frame's callbacks, so a message posted from one comes after the paint. */
  afterPaint(then) {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      then();
    };
    requestAnimationFrame(() => port2.postMessage(0));
  },

  onChange(look) {
    const observer = new MutationObserver(() => look(observer));
    observer.observe(document.body, { subtree: true, childList: true, characterData: true });
  },

  /** Sets `response` to the time from the last click or key to the paint of a text. */
  expect(selector, text) {
    let acted;
    probe.response = undefined;
    for (const type of ["click", "keydown"]) addEventListener(type, (event) => (acted = event.timeStamp), true);
    probe.onChange((observer) => {
      if (!document.querySelector(selector)?.textContent.includes(text)) return;
      observer.disconnect();
      probe.afterPaint(() => (probe.response = performance.now() - acted));
    });
  },

  /** Fills `tokens` with the number of the newest token in each paint, and the time of day. */
  watchTokens() {
    probe.tokens = [];
    probe.onChange(() => {
      const text = document.querySelector(".prose")?.textContent ?? "";
      const number = Number.parseInt(text.slice(text.lastIndexOf("§") + 1), 10);
      if (number) probe.afterPaint(() => probe.tokens.push([number, Date.now()]));
    });
  },

  /** Fills `frames` with the time between frames, and `keys` with the time from each key to its paint. */
  watchFrames() {
    probe.frames = [];
    probe.keys = [];
    let last = performance.now();
    requestAnimationFrame(function count() {
      const now = performance.now();
      probe.frames.push(now - last);
      last = now;
      requestAnimationFrame(count);
    });
    addEventListener(
      "keydown",
      ({ timeStamp }) => probe.afterPaint(() => probe.keys.push(performance.now() - timeStamp)),
      true,
    );
  },
};
