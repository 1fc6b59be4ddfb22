// Sends the pointer and the keyboard to Python, in the first panel's own coordinates.
//
// One batch is under way at a time. While Python works, later events wait here and a
// run of moves shrinks to its last, so the newest position wins and no click is lost.

const KEYS = /^(Arrow\w+|Enter|Delete|Backspace|[1-5nNpPzZ ])$/;

function listen(model, picture) {
  const mode = model.get("listening");
  if (!mode) return () => {};
  let waiting = [];
  let busy = false;

  function flush() {
    busy = waiting.length > 0;
    if (busy) model.send(waiting);
    waiting = [];
  }

  function post(event) {
    if (event.type === "move" && waiting.at(-1)?.type === "move") waiting.pop();
    waiting.push(event);
    if (!busy) flush();
  }

  const report = (type) => (event) => {
    const [box] = picture.boxes;
    if (!box || !event.isPrimary) return;
    const corner = picture.getBoundingClientRect();
    const scale = enlargement(picture);
    const across = ((event.clientX - corner.left) / scale - box.x) / box.w;
    const down = ((event.clientY - corner.top) / scale - box.y) / box.h;
    if (type === "down" && !(across >= 0 && across <= 1 && down >= 0 && down <= 1)) return;
    if (type === "down") picture.setPointerCapture(event.pointerId);
    post({
      type,
      x: box.panel.x.limits[0] + across * range(box.panel.x),
      y: box.panel.y.limits[1] - down * range(box.panel.y),
      reach: ((event.pointerType === "touch" ? 20 : 10) / box.w) * range(box.panel.x),
      erase: event.button === 2 || event.altKey,
    });
  };

  // "rest" lets Python put off slow work until the picture has stopped changing.
  let restTimer = 0;
  function awaitRest() {
    clearTimeout(restTimer);
    if (model.get("frame").unfinished) restTimer = setTimeout(post, 300, { type: "rest" });
  }

  awaitRest();
  model.on("change:frame", awaitRest);
  model.on("msg:custom", flush);
  picture.style.cursor = "pointer";
  picture.addEventListener("pointerdown", report("down"));
  if (mode === "everything") {
    Object.assign(picture.style, { cursor: "crosshair", touchAction: "none" });
    picture.tabIndex = 0;
    picture.dataset.lmSuppressShortcuts = "true"; // or JupyterLab would take the keys
    picture.addEventListener("pointermove", report("move"));
    picture.addEventListener("pointerup", report("up"));
    picture.addEventListener("pointercancel", () => post({ type: "leave" }));
    picture.addEventListener("pointerleave", (event) => {
      if (event.pointerType !== "touch") post({ type: "leave" });
    });
    // JupyterLab would move the focus from the canvas to its cell.
    picture.addEventListener("mousedown", (event) => {
      event.stopPropagation();
      picture.focus({ preventScroll: true });
    });
    picture.addEventListener("contextmenu", (event) => {
      event.preventDefault();
      event.stopPropagation();
    });
    picture.addEventListener("keydown", (event) => {
      const chord = event.altKey || ((event.ctrlKey || event.metaKey) && !/z/i.test(event.key));
      if (chord || !KEYS.test(event.key)) return;
      event.preventDefault();
      event.stopPropagation();
      post({ type: "key", key: event.key, shift: event.shiftKey });
    });
  }
  return () => {
    clearTimeout(restTimer);
    model.off("change:frame", awaitRest);
    model.off("msg:custom", flush);
  };
}
