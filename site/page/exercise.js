// Makes each exercise's form work. Answers run in a Python of their own, so that stopping one spares the explorers.

import { button, make } from "./dom.js";
import { keep, recall } from "./progress.js";
import { Python } from "./python.js";

const STOPPED = new Error("Stopped. If it was not going to end, look for a loop whose condition never changes.");
const NOT_KEPT = "This browser does not let the page keep your answer, so it will be gone when you leave.";
let python;
let overdue; // a check that has run for long, and ends once it is stopped

// Each kind of answer: how to read it, how to put one back, and what to ask for if there is none.
function answerIn(form, makeEditor, changed) {
  if (form.dataset.kind !== "code") {
    const { answer } = form.elements;
    form.oninput = changed;
    const lacking = form.dataset.kind === "choice" ? "Choose an answer first." : "Type a number first.";
    return { read: () => answer.value, write: (text) => (answer.value = text), lacking };
  }
  const place = form.querySelector(".editor");
  const start = place.textContent;
  const label = `Your code for exercise ${form.dataset.number}`;
  const editor = makeEditor(place, label, changed, () => form.requestSubmit());
  const title = "Put back the code that the exercise began with. Ctrl + Z in the editor undoes that.";
  form.querySelector(".actions").append(button("Reset", () => editor.write(start), { title }));
  return { ...editor, lacking: "Write your code first." };
}

export function wake(form, { makeEditor, renderMarkdown }) {
  const { number } = form.dataset;
  const shown = form.querySelector(".verdict");
  const check = make("button", { className: "check" }, "Check");
  const stop = button("Stop", () => python.stop(STOPPED), { hidden: true });
  const note = make("span", { role: "status" });
  const actions = form.querySelector(".actions");
  let isRestoring = false;
  let checking;
  actions.append(check);
  const answer = answerIn(form, makeEditor, () => isRestoring || record());
  actions.append(stop, note); // last, so that nothing slides under a second click

  function show(verdict) {
    form.dataset.status = verdict?.status ?? "";
    shown.innerHTML = verdict ? renderMarkdown(`**${verdict.title}** ${verdict.message}`) : "";
  }

  function record(verdict) {
    // The last verdict stays in view, faded, while the reader mends what it says.
    if (verdict) show(verdict);
    else form.dataset.status = "";
    if (!keep(number, { answer: answer.read(), verdict })) note.textContent = NOT_KEPT;
    else if (form.ariaBusy !== "true") note.textContent = "";
  }

  function restore() {
    const kept = recall(number);
    if (typeof kept.answer !== "string") return;
    isRestoring = true;
    if (kept.answer !== answer.read()) answer.write(kept.answer);
    isRestoring = false;
    show(kept.verdict);
  }

  async function judge(text) {
    const mine = (python ??= new Python());
    note.textContent = "Starting Python…";
    try {
      await mine.ready;
    } catch (error) {
      python = null;
      throw new Error(`Python could not load, so this cannot be checked. ${error.message}`);
    }
    note.textContent = "Checking…";
    const slow = setTimeout(() => {
      [stop.hidden, note.textContent, overdue] = [false, "Still running…", checking];
    }, 1000);
    try {
      return await mine.ask({ exercise: number, answer: text });
    } catch (error) {
      mine.stop(error);
      if (python === mine) python = new Python();
      throw error === STOPPED ? error : new Error(`Python gave up on this answer: ${error.message}`);
    } finally {
      clearTimeout(slow);
      [stop.hidden, overdue] = [true, null];
    }
  }

  async function submit(text) {
    form.ariaBusy = true;
    try {
      const verdict = await judge(text);
      note.textContent = "";
      record(text === answer.read() ? verdict : undefined);
    } catch (error) {
      note.textContent = error.message;
    }
    form.ariaBusy = false;
  }

  form.onsubmit = async (event) => {
    event.preventDefault();
    if (overdue) {
      python.stop(STOPPED); // or this check would wait behind an endless loop
      await overdue;
    }
    if (form.ariaBusy === "true") return;
    if (answer.read().trim()) checking = submit(answer.read());
    else note.textContent = answer.lacking;
  };
  form.addEventListener("focusin", () => (python ??= new Python()));
  addEventListener("storage", ({ key }) => key?.endsWith(` ${number}`) && restore());
  restore();
}
