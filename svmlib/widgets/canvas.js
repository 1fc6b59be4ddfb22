// The anywidget view: a picture, its legend and its readout. Loaded after paint.js and pointer.js.
// Text only ever goes in through textContent, so a label can never become markup.

function element(tag, className, parent, text = "") {
  const node = Object.assign(document.createElement(tag), { className, textContent: text });
  parent.append(node);
  return node;
}

function render({ model, el }) {
  const root = element("div", "svm-canvas", el);
  const stage = element("div", "svm-stage", root);
  const picture = element("canvas", "svm-picture", stage);
  const message = element("div", "svm-message", stage);
  const target = element("div", "svm-target", stage);
  const legend = element("div", "svm-legend", root);
  const readout = element("div", "svm-readout", root);
  const note = element("div", "svm-note", root);
  const tip = element("div", "svm-tip", root);
  target.hidden = true;
  picture.setAttribute("role", "img");
  for (const spoken of [message, tip]) spoken.setAttribute("role", "status");
  let legendShown = "";
  let scheduled = 0;
  let stale = false;
  let paintedWidth = 0;
  let paintedInk = "";
  picture.boxes = []; // where each panel was last painted
  const stopListening = listen(model, picture);

  function paint() {
    const frame = model.get("frame");
    message.textContent = model.get("message");
    root.classList.toggle("svm-stale", Boolean(model.get("message")));
    paintedWidth = stage.clientWidth;
    paintedInk = getComputedStyle(root).color;
    if (!frame.panels || !paintedWidth) return;
    const theme = { ink: paintedInk, muted: "#8a8a8a" };
    picture.boxes = paintFrame(picture, frame, paintedWidth, theme);
    picture.setAttribute("aria-label", frame.alt);

    const wanted = JSON.stringify([frame.legend.map((mark) => ({ ...mark, size: 0 })), theme]);
    if (wanted !== legendShown) {
      legendShown = wanted;
      legend.replaceChildren();
      for (const mark of frame.legend) {
        const entry = element("span", "", legend);
        paintSample(element("canvas", "", entry), mark, theme);
        entry.append(mark.label);
      }
    }
    readout.replaceChildren();
    for (const [name, value] of frame.readout) {
      element("b", "", element("span", "", readout, `${name}: `), value);
    }
    note.textContent = frame.note;
    placeTip();
  }

  // The tip goes below the picture, where it can hide nothing; a frame marks its point.
  function placeTip() {
    const { text, columns, at } = model.get("tip");
    const [box] = picture.boxes;
    tip.replaceChildren();
    target.hidden = !text || !box;
    if (target.hidden) return;
    const [heading, ...cells] = text.split("\n");
    element("b", "", tip, heading);
    const table = element("div", "", tip);
    table.style.gridTemplateColumns = `repeat(${columns}, auto)`;
    for (const cell of cells) element("span", "", table, cell);
    Object.assign(target.style, { left: `${box.toX(at[0])}px`, top: `${box.toY(at[1])}px` });
  }

  // Paint at once, but once a screen refresh: a burst of frames collapses into its last.
  function schedule() {
    stale = true;
    if (scheduled) return;
    stale = false;
    scheduled = requestAnimationFrame(() => {
      scheduled = 0;
      if (stale) schedule();
    });
    paint();
  }

  function catchUp() {
    const resized = stage.clientWidth !== paintedWidth;
    if (resized || getComputedStyle(root).color !== paintedInk) requestAnimationFrame(schedule);
  }

  const sizeWatcher = new ResizeObserver(catchUp);
  sizeWatcher.observe(stage);
  // No event says that a new theme's colours have arrived, nor that the page is back
  // after JupyterLab hid it for a moment to change them. So look now and then too.
  const themeWatcher = setInterval(catchUp, 250);
  model.on("change:frame", schedule);
  model.on("change:message", schedule);
  model.on("change:tip", placeTip);

  return () => {
    cancelAnimationFrame(scheduled);
    sizeWatcher.disconnect();
    clearInterval(themeWatcher);
    model.off("change:frame", schedule);
    model.off("change:message", schedule);
    model.off("change:tip", placeTip);
    stopListening();
  };
}

export default { render };
