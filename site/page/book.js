// Every page of the book.

import "./book.css";
import { SITE, copyable } from "./dom.js";
import { wake } from "./exercise.js";
import { showFigures } from "./figures.js";
import { offerPractice } from "./practice.js";
import { showProgress } from "./progress.js";
import { summary } from "./search.js";

// Sphinx marks the words that were searched for, which would break a formula's source.
for (const formula of document.querySelectorAll(".math")) formula.classList.add("nohighlight");
if (typeof Search !== "undefined") Search.makeSearchSummary = summary;

showFigures();
showProgress();
addEventListener("storage", showProgress);
addEventListener("editor", ({ detail }) => {
  for (const form of document.querySelectorAll("form.exercise")) wake(form, detail);
  for (const form of document.querySelectorAll("form.practice")) offerPractice(form, detail);
});

// Only the page knows the address from which it is served.
for (const line of document.querySelectorAll("[data-wheel]")) {
  const wheel = new URL(line.dataset.wheel, SITE);
  line.replaceWith(copyable(`%pip install --no-deps ${wheel} quadprog python-calamine`, "The line for Colab"));
}

function closeDrawers() {
  for (const toggle of document.querySelectorAll(".sidebar-toggle")) toggle.checked = false;
}
addEventListener("click", ({ target }) => target.closest("aside a") && closeDrawers());
addEventListener("keydown", ({ key }) => key === "Escape" && closeDrawers());
addEventListener("pageshow", closeDrawers);
