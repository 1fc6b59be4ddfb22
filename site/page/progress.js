// A reader's answers, in this browser alone. Each has its own key, so two tabs cannot undo each other.
// A record is { answer }, with { verdict } once that very answer has been judged.

import { EXERCISES } from "built"; // how many each chapter has
import { SITE, make } from "./dom.js";

const keyOf = (number) => `svmlib 1 ${SITE.pathname} ${number}`;

export function recall(number) {
  try {
    return JSON.parse(localStorage.getItem(keyOf(number))) ?? {};
  } catch {
    return {};
  }
}

// Returns whether it was kept: a browser may forbid that, or be full.
export function keep(number, record) {
  try {
    localStorage.setItem(keyOf(number), JSON.stringify(record));
  } catch {
    return false;
  }
  showProgress();
  return true;
}

export function showProgress() {
  for (const link of document.querySelectorAll(".sidebar-tree a, article .toctree-wrapper a")) {
    const chapter = Number(link.pathname.match(/notebooks\/(\d+)_\w+\.html$/)?.[1]);
    const total = EXERCISES[chapter] ?? 0;
    const verdicts = Array.from({ length: total }, (_, k) => recall(`${chapter}.${k + 1}`).verdict);
    const right = verdicts.filter((verdict) => verdict?.status === "right").length;
    link.querySelector(".score")?.remove();
    const title = `${right} of ${total} exercises right`;
    if (right) link.append(make("span", { className: "score", title }, right < total ? `${right}/${total}` : "✓"));
  }
}
