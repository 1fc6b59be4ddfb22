// A scene's controls, as worker/host.py describes them, made of the browser's own inputs.
// Each maker returns its `nodes`, and `show`, which makes them follow the scene.

import { button, make } from "./dom.js";

function slider(control, move) {
  const isLog = control.kind === "LogSlider";
  const step = control.step ?? 1;
  const decimals = String(step).split(".")[1]?.length ?? 0;
  const place = (value) => (isLog ? Number(Math.log10(value).toFixed(9)) : value);
  const range = make("input", { type: "range", step, ariaLabel: control.label });
  const number = control.names?.length
    ? make("output")
    : make("input", { type: "text", ariaLabel: `${control.label}, as a number`, autocomplete: "off" });
  number.className = "number";

  function show(now) {
    const { value, names, low = 0, high } = (control = now);
    Object.assign(range, { min: place(low), max: place(high), value: place(value) });
    const text = names?.[value] ?? (isLog ? String(Number(value.toPrecision(3))) : value.toFixed(decimals));
    range.ariaValueText = text;
    if (!isTyping) number.value = text;
  }

  function set(value) {
    show({ ...control, value });
    move(value);
  }

  let isTyping = false;
  range.oninput = () => set(isLog ? 10 ** range.valueAsNumber : range.valueAsNumber);
  number.onfocus = () => number.select();
  number.oninput = () => (isTyping = true);
  number.onchange = number.onblur = () => {
    if (!isTyping) return;
    isTyping = false;
    const typed = Number(number.value.trim().replace("−", "-") || NaN);
    const value = Math.min(Math.max(typed, control.low ?? 0), control.high);
    if (Number.isNaN(value)) show(control);
    else set(control.step ? value : Math.round(value));
  };
  return { nodes: [make("span", {}, control.label), range, number], show, set, now: () => control };
}

function stepper(control, move, isBusy) {
  const scrubber = slider(control, move);
  let clock = 0;

  function step(by) {
    const { value, high } = scrubber.now();
    if (value + by < 0 || value + by > high) pause();
    else scrubber.set(value + by);
  }

  function pause() {
    clock = clearInterval(clock);
    play.textContent = "Play";
  }

  const play = button("Play", () => {
    if (clock) return pause();
    if (scrubber.now().value === scrubber.now().high) scrubber.set(0);
    // It waits for each picture, so that no step is skipped.
    clock = setInterval(() => (play.closest("[hidden]") ? pause() : isBusy() || step(1)), control.milliseconds);
    play.textContent = "Pause";
  });
  const [back, on] = control.names.length ? ["−", "+"] : ["−1", "+1"];
  const buttons = [play, button(back, () => step(-1), { title: "One step back" }), button(on, () => step(1), { title: "One step on" })];
  return { nodes: [...scrubber.nodes, make("span", { className: "buttons" }, ...buttons)], show: scrubber.show };
}

function menu(control, move) {
  const select = make("select", { ariaLabel: control.label, onchange: () => move(select.value) });
  let offered = "";

  function show({ options, value }) {
    if (offered !== JSON.stringify(options)) select.replaceChildren(...options.map((text) => new Option(text, text)));
    offered = JSON.stringify(options);
    if (select.value !== value) select.value = value;
  }

  return { nodes: [make("span", {}, control.label), select], show };
}

function tick(control, move) {
  const box = make("input", { type: "checkbox", onchange: () => move(box.checked) });
  return { nodes: [make("label", {}, box, control.label)], show: ({ value }) => (box.checked = value) };
}

function textBox(control, move) {
  const box = make("input", { type: "text", ariaLabel: control.label, oninput: () => move(box.value) });
  const show = ({ value }) => box.value !== value && (box.value = value);
  return { nodes: [make("span", {}, control.label), box], show };
}

const MAKERS = { Stepper: stepper, Menu: menu, Tick: tick, TextBox: textBox };

export function makeControl(name, control, move, isBusy) {
  const { nodes, show } = (MAKERS[control.kind] ?? slider)(control, move, isBusy);
  const node = make("div", { className: `control ${control.kind}` }, ...nodes);
  node.classList.toggle("wide", Boolean(control.wide));
  node.dataset.name = name;
  show(control);
  return { node, show };
}
