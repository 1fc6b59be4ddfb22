// Brings to life the figures that book/figures.py wrote into a page.

import { SITE, button, copyable, make } from "./dom.js";
import { Explorer } from "./explorer.js";
import { Picture } from "./picture.js";
import { addTools } from "./playground.js";
import { parse } from "./python.js";

function embedding({ dataset: { scene } }, hash = "") {
  const src = new URL(`embed/${scene}.html${hash}`, SITE);
  const title = scene.replaceAll("_", " ");
  return make("iframe", { src, title, width: "100%", height: scene === "playground" ? 680 : 600 }).outerHTML;
}

function offerEmbedding(figure) {
  const alone = make("a", { href: new URL(`embed/${figure.dataset.scene}.html`, SITE) }, "Open it alone");
  const panel = make("div", { className: "panel", hidden: true }, alone, ", or paste this into a page of your own:");
  panel.append(copyable(embedding(figure), "HTML to embed"));
  const toggle = button("Embed", () => (toggle.ariaExpanded = !(panel.hidden = !panel.hidden)), { className: "embed", ariaExpanded: false });
  figure.append(toggle, panel);
}

export function showFigures({ live } = { live: true }) {
  for (const figure of document.querySelectorAll("figure.still")) {
    const host = figure.appendChild(make("div", { className: "picture" }));
    new Picture(host, parse(figure.querySelector("script").textContent));
  }
  for (const figure of document.querySelectorAll("figure.explorer")) {
    const explorer = new Explorer(figure);
    if (live) explorer.wake();
    if (figure.dataset.scene === "playground") addTools(explorer, embedding);
    else if (figure.closest("article")) offerEmbedding(figure);
  }
}
