// Sphinx quotes a fixed length of a page's source, LaTeX and all. This quotes a whole paragraph, as it reads.

import { make } from "./dom.js";
import { asMathML } from "./maths.js";

export function summary(html, stems, anchor) {
  const page = new DOMParser().parseFromString(html, "text/html");
  const part = (anchor && page.getElementById(anchor.slice(1))) || page.querySelector("article");
  const passages = [...part.querySelectorAll("p")].filter((each) => !each.closest(".offers, details"));
  const hits = (passage) => [...stems].filter((stem) => passage.textContent.toLowerCase().includes(stem)).length;
  const best = passages.reduce((best, each) => (hits(each) > hits(best) ? each : best), passages[0]);
  const quoted = make("p", { className: "context" }, ...(best?.childNodes ?? []));
  for (const link of quoted.querySelectorAll("a, label")) link.replaceWith(...link.childNodes);
  for (const other of quoted.querySelectorAll("img, input")) other.remove();
  asMathML(quoted, ".math");
  return quoted;
}
