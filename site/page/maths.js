// Formulas. MathJax reads these settings when it loads, after this script.

import { SITE } from "./dom.js";

let announce;
export const typeset = new Promise((resolve) => (announce = resolve)).then(() => {
  document.documentElement.dataset.typeset = "";
});

// MathJax breaks no line inside a box, so CSS draws that.
const sources = new Map();
for (const formula of document.querySelectorAll("div.math")) {
  sources.set(formula, formula.textContent.replace(/\\boxed\{\\;(.*)\\;\}/s, "$1"));
  formula.classList.toggle("boxed", sources.get(formula) !== formula.textContent);
  formula.textContent = sources.get(formula);
}

// In a sentence, a short formula stays on one line, and no formula is parted from its full stop.
for (const formula of document.querySelectorAll("span.math")) {
  formula.classList.toggle("short", formula.textContent.length < 70 || Boolean(formula.closest(".slides")));
  const marks = formula.nextSibling?.data?.match(/^[.,;:?)]+/)?.[0];
  if (!marks) continue;
  formula.nextSibling.deleteData(0, marks.length);
  formula.append(marks);
}

// MathJax would break a formula that is too wide in mid-clause. Give each clause a line, and let aligned rows scroll.
async function breakAtClauses() {
  const broken = [...sources.keys()].filter((formula) => formula.querySelector("mjx-linestack"));
  MathJax.typesetClear(broken);
  for (const formula of broken) {
    const tex = sources.get(formula);
    formula.textContent = tex.replace(/\\begin\{aligned\}.*\\end\{aligned\}|(\\qquad)/gs, (kept, gap) => (gap ? "\\\\" : kept));
    if (tex.includes("{aligned}")) formula.style.width = "60em";
  }
  await MathJax.typesetPromise(broken);
  for (const formula of broken) formula.style.width = "";
}

window.MathJax = {
  loader: { paths: { fonts: new URL("_static/mathjax/fonts", SITE).href } },
  output: { displayOverflow: "linebreak" },
  options: {
    // Only what the build marked: a reader's answer, or a class's name, stays text.
    ignoreHtmlClass: ".*",
    processHtmlClass: "math",
    // The menu and the speech need files that we do not ship. Screen readers get MathML.
    enableMenu: false,
    menuOptions: { settings: { enrich: false, speech: false, braille: false, assistiveMml: true } },
  },
  startup: {
    elements: [".math"],
    pageReady: () => MathJax.startup.defaultPageReady().then(breakAtClauses).then(announce),
  },
};

// For places that MathJax's styles do not reach, or that come and go: the browser draws MathML itself.
export function asMathML(root, selector) {
  for (const formula of root.querySelectorAll(selector)) {
    const tex = formula.textContent.trim();
    formula.innerHTML = MathJax.tex2mml(tex.slice(2, -2), { display: tex.startsWith("\\[") });
  }
}
