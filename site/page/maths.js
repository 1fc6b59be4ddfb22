// Formulas. MathJax reads these settings when it loads, after this script.

import { SITE } from "./dom.js";

let announce;
export const typeset = new Promise((resolve) => (announce = resolve));

// On a phone a long formula is broken, at its widest spaces. MathJax breaks nothing in a box, so CSS draws that.
for (const formula of document.querySelectorAll("div.math")) {
  const tex = formula.textContent.replace(/\\boxed\{\\;(.*)\\;\}/s, "$1");
  formula.classList.toggle("boxed", tex !== formula.textContent);
  formula.textContent = tex.replace(/\\q?quad\b/g, "$&\\goodbreak ");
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
    pageReady: () => MathJax.startup.defaultPageReady().then(announce),
  },
};

// For places that MathJax's styles do not reach, or that come and go: the browser draws MathML itself.
export function asMathML(root, selector) {
  for (const formula of root.querySelectorAll(selector)) {
    const tex = formula.textContent.trim();
    formula.innerHTML = MathJax.tex2mml(tex.slice(2, -2), { display: tex.startsWith("\\[") });
  }
}
