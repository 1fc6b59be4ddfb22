// The course's own canvas. In Jupyter it watches a widget's model; this class stands in for that.

import canvas from "canvas";

const SPARE = 22; // pixels kept for a readout that grows by a line

export class Picture {
  #state = { frame: {}, message: "", tip: {}, listening: "" };
  #handlers = [];
  #height;

  // `send` takes the pointer's events. If the host's CSS sets --fit, the picture fills the host.
  constructor(host, state, send = () => {}) {
    Object.assign(this, { host, send });
    this.show(state);
    const { panels, columns } = state.frame;
    host.classList.toggle("in-a-row", panels.length > 1 && panels.length <= columns && columns <= 3);
    canvas.render({ model: this, el: host });
    new ResizeObserver(() => this.#fit()).observe(host);
    // The legend and the readout may grow. The picture gives way, and does not jitter back.
    const giveWay = () => this.#height && host.scrollHeight > host.clientHeight && this.#fit();
    new ResizeObserver(() => requestAnimationFrame(giveWay)).observe(host.firstChild);
    this.emit("change:frame");
  }

  show(state) {
    const changed = Object.keys(this.#state).filter((name) => name in state && state[name] !== this.#state[name]);
    for (const name of changed) this.#state[name] = state[name];
    for (const name of changed) this.emit(`change:${name}`);
  }

  #fit() {
    const { panels, columns } = this.#state.frame;
    const fits = panels && this.host.clientHeight && getComputedStyle(this.host).getPropertyValue("--fit") === "1";
    const whole = this.host.querySelector(".svm-canvas");
    const below = whole.offsetHeight - whole.querySelector(".svm-stage").offsetHeight;
    const room = this.host.clientHeight - below - SPARE;
    const height = fits ? Math.max(100, Math.floor(room / Math.ceil(panels.length / columns))) : undefined;
    if (height === this.#height) return;
    this.#height = height;
    this.emit("change:frame");
  }

  get(name) {
    const value = this.#state[name];
    return name === "frame" && this.#height ? { ...value, height: this.#height } : value;
  }

  on(event, handler) {
    this.#handlers.push([event, handler]);
  }

  emit(event) {
    for (const [awaited, handler] of this.#handlers) if (awaited === event) handler();
  }
}
