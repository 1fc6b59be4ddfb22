// A lecture's slides.

import "./deck.css";
import Reveal from "reveal.js";
import Notes from "reveal.js/plugin/notes";
import { showFigures } from "./figures.js";
import { asMathML, typeset } from "./maths.js";

// The speaker's window shows copies of the deck, which need no Python of their own.
showFigures({ live: !location.search.includes("receiver") });

// On a slide a long formula is not broken, but made a little smaller.
MathJax.output.displayOverflow = "overflow";
function fitFormulas({ currentSlide }) {
  for (const formula of currentSlide.querySelectorAll("div.math")) {
    const share = formula.clientWidth / formula.querySelector("mjx-math").offsetWidth;
    if (share < 1) formula.style.fontSize = `${0.98 * share * parseFloat(getComputedStyle(formula).fontSize)}px`;
  }
}

typeset.then(() => {
  asMathML(document.querySelector(".slides"), ".tex");
  Reveal.initialize({
    width: 960,
    height: 540,
    margin: 0,
    maxScale: 4,
    center: false,
    display: "flex",
    hash: true,
    slideNumber: "c/t",
    transition: "none",
    controlsTutorial: false,
    scrollActivationWidth: null,
    plugins: [Notes],
  });
  for (const event of ["ready", "slidechanged"]) Reveal.on(event, fitFormulas);
});

// A control that was clicked keeps the arrow keys. The deck takes back its other keys.
addEventListener("keydown", ({ key, target }) => {
  const ours = target.type === "text" ? /^(Page\w+|Escape)$/ : /^(Page\w+|Escape|[ fs])$/;
  if (ours.test(key) && target.closest?.(".explorer")) target.blur();
}, true);
