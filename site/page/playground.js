// The playground's tools, and its address, which always holds what is on screen.

import { SITE, button, copyable, make } from "./dom.js";

const PREFIX = "#points=";
const LARGEST_FILE = 1e6;
const TOO_MANY = "These points are too many for a link. Press Save, and share the file.";
const LOOKS_ONLY = ["describe", "save", "rest"];

function offer(blob, download) {
  const link = make("a", { href: URL.createObjectURL(blob), download });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

// The canvas is clear, and its ink follows the theme, so the file takes the page's paper.
function exportPicture(figure) {
  const picture = figure.querySelector(".svm-picture");
  const copy = make("canvas", { width: picture.width, height: picture.height });
  const ctx = Object.assign(copy.getContext("2d"), { fillStyle: getComputedStyle(document.body).backgroundColor });
  ctx.fillRect(0, 0, copy.width, copy.height);
  ctx.drawImage(picture, 0, 0);
  copy.toBlob((blob) => offer(blob, "playground.png"));
}

export function addTools(explorer, embedding) {
  const { figure } = explorer;
  const told = make("div", { className: "told", role: "status" });
  const sharing = make("div", { className: "panel", hidden: true });
  const code = make("pre", { className: "panel", hidden: true, tabIndex: 0 });
  const key = (key) => () => explorer.do({ type: "key", key, shift: false });
  const describe = () => explorer.do({ type: "describe" });
  const chooser = make("input", { type: "file", accept: ".csv,.txt", hidden: true, onchange: () => load(chooser.files[0]) });
  let justOpened;
  const toggle = (text, panel) => {
    const made = button(text, () => {
      panel.hidden = !panel.hidden;
      made.ariaExpanded = !panel.hidden;
      justOpened = panel;
      describe();
    });
    return Object.assign(made, { ariaExpanded: false });
  };
  const tools = make(
    "fieldset",
    { className: "tools", disabled: true, ariaLabel: "Tools" },
    button("Undo", key("z")),
    button("Delete point", key("Delete")),
    toggle("Share", sharing),
    button("Save", () => explorer.do({ type: "save" })),
    button("Load", () => chooser.click()),
    button("Export figure", () => exportPicture(figure)),
    toggle("Code", code),
    chooser,
  );
  explorer.status.before(tools);
  figure.before(told);
  figure.after(sharing, code);

  function load(file) {
    if (file.size > LARGEST_FILE) told.textContent = `${file.name} is over 1 MB, so it is not a file of the playground's points.`;
    else {
      const reader = new FileReader();
      reader.onload = () => explorer.do({ type: "load", file: file.name, base64: reader.result.split(",")[1] ?? "" });
      reader.readAsDataURL(file);
    }
    chooser.value = "";
  }

  function openLink() {
    if (!location.hash.startsWith(PREFIX)) return;
    told.textContent = "This link holds its own points. They are shown only once Python has loaded.";
    explorer.do({ type: "link", text: location.hash.slice(PREFIX.length) });
  }

  function showLink(link) {
    const hash = link ? PREFIX + link : "";
    history.replaceState(null, "", location.pathname + location.search + hash);
    if (!link) return sharing.replaceChildren(TOO_MANY);
    sharing.replaceChildren(
      "This link holds the points and the settings:",
      copyable(new URL(`notebooks/playground.html${hash}`, SITE).href, "Link"),
      "To put them in a page of your own:",
      copyable(embedding(figure, hash), "HTML to embed"),
    );
  }

  let atRest;
  explorer.addEventListener("live", () => (tools.disabled = false));
  explorer.addEventListener("reply", ({ detail: { actions, reply } }) => {
    const edited = reply.frame && actions.some(({ type }) => type !== "link" && !LOOKS_ONLY.includes(type));
    if (edited || "told" in reply) told.textContent = reply.told ?? "";
    if (edited || (reply.told === "" && reply.frame)) {
      clearTimeout(atRest);
      atRest = setTimeout(describe, 300);
    }
    if (reply.file) offer(new Blob([reply.file], { type: "text/csv" }), "points.csv");
    if ("link" in reply) showLink(reply.link);
    if (!("code" in reply)) return;
    code.textContent = reply.code;
    justOpened?.scrollIntoView({ block: "nearest" });
    justOpened = null;
  });
  addEventListener("hashchange", openLink);
  openLink();
}
