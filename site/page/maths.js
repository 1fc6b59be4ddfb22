// Formulas. MathJax reads these settings when it loads, after this script.

import { SITE } from "./dom.js";

let announce;
export const typeset = new Promise((resolve) => (announce = resolve));

window.MathJax = {
  loader: { paths: { fonts: new URL("_static/mathjax/fonts", SITE).href } },
  output: { displayOverflow: "linebreak", linebreaks: { inline: true } },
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
