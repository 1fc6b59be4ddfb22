// The page of `svmlib mark --by-question`. The server has sanitised all the HTML.

const $ = (id) => document.getElementById(id);
const LETTERS = "abcdefghijklmnopqrstuvwxyz";

let questions, question, place, shown, asOpened;
let bank = []; // the lines of this question's comments
let unsaved = {}; // what has been typed for `shown` and not yet sent
let queue = Promise.resolve(); // saves and moves happen in turn

function inTurn(task) {
  queue = queue.then(task).catch((error) => say(`Not saved. ${error.message}`, true));
}

function say(text, refused = false) {
  $("saved").textContent = text;
  $("saved").className = refused ? "refused" : "";
}

async function ask(path, body) {
  const headers = { "X-XSRFToken": document.cookie.match(/\b_xsrf=([^;]*)/)?.[1] };
  const options = body && { method: "PUT", body: JSON.stringify(body), headers };
  const reply = await fetch(`marking/${path}`, options).catch(() => {
    throw new Error("The server has stopped. Run svmlib mark again.");
  });
  const content = await reply.json().catch(() => ({}));
  if (!reply.ok) throw new Error(content.message ?? `The server said ${reply.status}.`);
  return content;
}

function address(to, at) {
  return `answer?${new URLSearchParams({ student: to.answers[at].student, question: to.id })}`;
}

async function save() {
  const sending = unsaved;
  if (!Object.keys(sending).length) return;
  unsaved = {};
  try {
    Object.assign(shown, await ask(address(question, place), { ...sending, seen: shown.seen }));
  } catch (error) {
    unsaved = { ...sending, ...unsaved };
    throw error;
  }
  Object.assign(question.answers[place], { waits: shown.waits, comment: shown.comment ?? "" });
  if (!Object.keys(unsaved).length) say("Saved ✓");
  showState();
  if ("mark" in sending) requireAMark();
}

function typed(change) {
  Object.assign(unsaved, change);
  say("Saving…");
  inTurn(save);
}

// Null for an empty box, and NaN for what cannot be a mark.
function markInBox() {
  const text = $("mark").value.trim().replace(",", ".");
  if (text === "" || text === ".") return null;
  return /^\d*\.?\d*$/.test(text) && Number(text) <= question.points ? Number(text) : NaN;
}

// The 2 of "2/3" has been saved by now, so a slip puts back what was there before.
function typedMark() {
  const mark = markInBox();
  typed(Number.isNaN(mark) ? { ...asOpened } : { mark, waits: false });
}

function requireAMark() {
  if (question && Number.isNaN(markInBox())) {
    throw new Error(`Give a mark from 0 to ${question.points}.`);
  }
}

// The boxes are closed during a move, so that no key can land on the wrong answer.
function move(choose) {
  if ($("mark").readOnly) return;
  $("mark").readOnly = $("comment").readOnly = true;
  inTurn(async () => {
    try {
      await save();
      if ($("mark").value !== String(asOpened?.mark)) requireAMark();
      await choose();
    } finally {
      $("mark").readOnly = $("comment").readOnly = false;
    }
  });
}

async function open(to, at) {
  shown = await ask(address(to, at));
  if (to !== question) {
    for (const part of ["rubric", "model", "asked"]) $(part).innerHTML = to[part];
    $("guide").scrollTop = 0;
    bank = [];
  }
  [question, place, asOpened] = [to, at, { mark: shown.mark, waits: shown.waits }];
  const lines = to.answers.flatMap((answer) => linesOf(answer.comment));
  bank = [...new Set([...bank.filter((line) => lines.includes(line)), ...lines])];
  history.replaceState(null, "", `marking#${encodeURIComponent(to.id)}/${at + 1}`);
  $("work").innerHTML = shown.work;
  $("elsewhere").innerHTML = shown.elsewhere;
  $("more").hidden = !shown.elsewhere;
  $("more").open = true;
  $("sheet").scrollTop = 0;
  $("name").textContent = shown.name;
  $("whole").href = shown.whole;
  $("number").value = at + 1;
  $("count").textContent = `of ${to.answers.length}`;
  $("points").textContent = `of ${to.points}`;
  $("mark").value = shown.mark ?? "";
  $("comment").value = shown.comment ?? "";
  $("comment").hidden = shown.comment === null;
  say("");
  showState();
  $("mark").focus();
  $("mark").select();
}

function showState() {
  const isAutomatic = shown.mark === null && !shown.waits;
  $("mark").placeholder = isAutomatic ? shown.score : "";
  notice(
    shown.waits && shown.mark !== null
      ? "This work, or what it is worth, has changed since it was marked. Enter keeps the mark."
      : isAutomatic
        ? `This has ${shown.score} automatically. A mark of yours replaces that.`
        : "",
  );
  $("preview").innerHTML = shown.preview;
  $("preview").hidden = !$("preview").querySelector("math");
  const used = linesOf($("comment").value);
  $("bank").replaceChildren(
    ...bank.map((line, k) => {
      const entry = button(` ${line}`, () => toggle(line));
      if (LETTERS[k]) entry.prepend(element("kbd", LETTERS[k]));
      entry.setAttribute("aria-pressed", used.includes(line));
      return entry;
    }),
  );
  const tabs = questions.filter((each) => !each.automatic || left(each) || each === question);
  $("questions").replaceChildren(
    ...tabs.map((each) => {
      const state = left(each) ? `${left(each)} to mark` : "done";
      const tab = button(`${each.label} · ${state}`, () => move(() => begin(each)));
      tab.setAttribute("aria-current", each === question);
      return tab;
    }),
  );
}

function notice(text) {
  $("notice").textContent = text;
  $("notice").hidden = !text;
}

const element = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });
const button = (text, onclick) => Object.assign(element("button", text), { onclick });
const linesOf = (text) => text.split("\n").map((line) => line.trim()).filter(Boolean);
const left = (each) => each.answers.filter((answer) => answer.waits).length;
const begin = (each) => open(each, Math.max(0, each.answers.findIndex((a) => a.waits)));
const goTo = (at) => open(question, Math.min(Math.max(at, 0), question.answers.length - 1));

function toggle(line) {
  if ($("comment").readOnly) return;
  const lines = $("comment").value.split("\n");
  const others = lines.filter((each) => each.trim() !== line);
  $("comment").value = (others.length < lines.length ? others : [...lines, line]).join("\n").trim();
  typed({ comment: $("comment").value });
  $("mark").focus();
}

async function nextUnmarked() {
  if (shown.waits && shown.mark !== null) {
    requireAMark();
    unsaved.mark = shown.mark; // the teacher has looked again
    await save();
  }
  const order = question.answers.map((_, k, all) => (place + 1 + k) % all.length);
  const next = order.find((at) => question.answers[at].waits);
  if (next !== undefined) return open(question, next);
  const another = questions.find(left);
  if (!another) {
    return notice("Every answer is marked. Run svmlib grade again, to update the totals and the feedback.");
  }
  const finished = question.label;
  await begin(another);
  notice(`${finished} is done. This is question ${another.label}. ${$("notice").textContent}`);
}

document.addEventListener("keydown", (event) => {
  const inMark = event.target === $("mark");
  const command = event.ctrlKey || event.metaKey;
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  const page = { PageUp: -0.8, PageDown: 0.8 }[event.key];
  if (event.key === "Enter" && (inMark || command)) move(nextUnmarked);
  else if (step && (inMark || event.altKey)) move(() => goTo(place + step));
  else if (page && inMark) $("sheet").scrollBy(0, page * $("sheet").clientHeight);
  else if (inMark && !command && /^[a-z]$/.test(event.key)) {
    const line = bank[LETTERS.indexOf(event.key)];
    if (line) toggle(line);
  } else return;
  event.preventDefault();
});
$("mark").oninput = typedMark;
$("comment").oninput = () => typed({ comment: $("comment").value });
$("previous").onclick = () => move(() => goTo(place - 1));
$("next").onclick = () => move(() => goTo(place + 1));
$("number").onchange = () => move(() => goTo(Math.round($("number").value) - 1));
$("named").onchange = () => ($("name").hidden = !$("named").checked);
$("automatic").onchange = ({ target }) => {
  const chosen = questions.find((each) => each.id === target.value);
  target.value = "";
  if (chosen) move(() => begin(chosen));
};
addEventListener("beforeunload", (event) => {
  if (Object.keys(unsaved).length || $("saved").textContent === "Saving…") event.preventDefault();
});

move(async () => {
  const all = await ask("class");
  questions = all.questions;
  document.title = $("assignment").textContent = `Marking ${all.assignment}`;
  const tested = questions.filter((each) => each.automatic);
  $("automatic").append(new Option("Marked by tests…", ""), ...tested.map((q) => new Option(q.label, q.id)));
  $("automatic").hidden = !tested.length;
  if (!questions[0].answers.length) return notice("No submission could be graded. See gradebook.csv.");
  const [id, number] = location.hash.slice(1).split("/").map(decodeURIComponent);
  const earlier = questions.find((each) => each.id === id && each.answers[number - 1]);
  const first = questions.find(left) ?? questions.find((each) => !each.automatic) ?? questions[0];
  await (earlier ? open(earlier, number - 1) : begin(first));
});
