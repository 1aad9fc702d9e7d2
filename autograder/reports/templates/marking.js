"use strict";
const byId = (id) => document.getElementById(id);
const { marker, assignment } = byId("page").dataset;
const MOST_OFFERED = 8;
const LONGEST_CELL = 30000; // Excel takes 32,767 characters
const UNSAVED = `unsaved/${assignment}/${marker}`;

const answers = [...document.querySelectorAll("article")].map((card) => {
  const section = card.closest("section");
  return {
    card,
    section,
    key: ["mark", marker, card.id, card.dataset.version, section.dataset.rubric].join("/"),
    columns: JSON.parse(section.dataset.columns),
    inputs: [...card.querySelectorAll("input")],
    comment: card.querySelector("textarea"),
  };
});
let current = answers[0];

function scoreOf(input) {
  const text = input.value.trim();
  const score = /^\d+([.,]\d{0,2})?$/.test(text) ? Number(text.replace(",", ".")) : NaN;
  return score <= Number(input.dataset.points) ? score : NaN;
}
const totalOf = (answer) => answer.inputs.reduce((sum, input) => sum + scoreOf(input), 0);
const hasStrayScore = (answer) => /^\s*\d[\d.,\s]*$/.test(answer.comment.value);
const isDone = (answer) => !Number.isNaN(totalOf(answer)) && !hasStrayScore(answer);
const isWrong = (input) => input.value.trim() !== "" && Number.isNaN(scoreOf(input));

// Progress is kept for each answer apart, so that two tabs cannot undo each other's work.

function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    byId("no-storage").hidden = false;
    return null;
  }
}

function restore(answer) {
  const kept = withStorage((storage) => JSON.parse(storage.getItem(answer.key)));
  answer.inputs.forEach((input, at) => { input.value = kept?.scores[at] ?? ""; });
  answer.comment.value = kept?.comment ?? "";
  show(answer);
}

function keep(answer) {
  const mark = { scores: answer.inputs.map((input) => input.value), comment: answer.comment.value };
  withStorage((storage) => storage.setItem(answer.key, JSON.stringify(mark)));
  setUnsaved("Not yet in a saved sheet");
  show(answer);
  showProgress();
}

function setUnsaved(text) {
  byId("unsaved").textContent = text;
  withStorage((storage) => storage.setItem(UNSAVED, text));
}

function show(answer) {
  const { card, inputs } = answer;
  card.classList.toggle("done", isDone(answer));
  card.querySelector("output").textContent = isDone(answer) ? `✓ ${Number(totalOf(answer).toFixed(2))}` : "–";
  for (const input of inputs) {
    input.setAttribute("aria-invalid", isWrong(input));
    for (const button of input.parentNode.querySelectorAll("button")) {
      button.setAttribute("aria-pressed", Number(button.value) === scoreOf(input));
    }
  }
  const wrong = inputs.findIndex(isWrong);
  card.querySelector(".problem").textContent =
    wrong >= 0 ? `Criterion ${wrong + 1} takes a number from 0 to ${Number(inputs[wrong].dataset.points)}.`
    : hasStrayScore(answer) ? "The comment holds only a number. Delete it, or add words." : "";
}

function showProgress() {
  const done = answers.filter(isDone).length;
  byId("progress").textContent = `${done} of ${answers.length} marked`;
  byId("next").hidden = done === answers.length;
}

// Comments are reused line by line, the most used first.

function offerComments(answer) {
  const linesOf = (each) => each.comment.value.split("\n").map((line) => line.trim());
  const uses = new Map();
  for (const other of answers.filter((each) => each !== answer && each.section === answer.section)) {
    for (const line of linesOf(other).filter(Boolean)) uses.set(line, (uses.get(line) ?? 0) + 1);
  }
  const own = linesOf(answer);
  const typed = uses.has(own.at(-1)) ? "" : own.at(-1);
  const fitting = [...uses.keys()]
    .filter((line) => !own.includes(line) && line.toLowerCase().includes(typed.toLowerCase()))
    .sort((one, other) => uses.get(other) - uses.get(one));
  const buttons = fitting.slice(0, MOST_OFFERED).map((line) => {
    const button = Object.assign(document.createElement("button"), { textContent: line });
    button.addEventListener("click", () => {
      answer.comment.value = [...(typed ? own.slice(0, -1) : own), line].filter(Boolean).join("\n");
      answer.comment.focus();
      keep(answer);
      offerComments(answer);
    });
    return button;
  });
  answer.card.querySelector(".reuse").replaceChildren(...buttons);
}

// The keys.

function open(answer) {
  if (!answer) return byId("save").focus();
  (answer.inputs.find((input) => Number.isNaN(scoreOf(input))) ?? answer.inputs[0]).focus({ preventScroll: true });
  answer.card.scrollIntoView();
}

function nextUnmarked() {
  const after = answers.indexOf(current) + 1;
  return [...answers.slice(after), ...answers.slice(0, after)].find((answer) => !isDone(answer));
}

function isComplete(input) {
  const couldGrow = scoreOf(input) > 0 && scoreOf(input) * 10 <= Number(input.dataset.points);
  return !isWrong(input) && (/[.,](5|\d\d)$/.test(input.value) || (/^\d+$/.test(input.value) && !couldGrow));
}

function listenTo(answer) {
  const fields = [...answer.inputs, answer.comment];
  let justScored = null; // the field that a score has just left, which the next key may be meant for
  let endsEachScore = false; // with Enter or Tab, as in a form
  answer.card.addEventListener("focusin", () => { current = answer; });
  answer.card.addEventListener("keydown", (event) => {
    const at = fields.indexOf(event.target);
    if (at < 0 || event.isComposing || event.key === "Shift") return;
    const left = justScored === fields[at - 1] ? justScored : null;
    justScored = null;
    const movesOn = ["Enter", "Tab"].includes(event.key) && !event.shiftKey;
    if (left && movesOn && (event.target !== answer.comment || endsEachScore)) {
      event.preventDefault(); // the score has moved on already
      endsEachScore = event.target !== answer.comment;
    } else if (left && /^[.,]$/.test(event.key) && /^\d+$/.test(left.value)) {
      left.focus();
      left.setSelectionRange(left.value.length, left.value.length);
    } else if (event.key === "Backspace" && at > 0 && !event.target.value && !event.repeat) {
      event.preventDefault();
      fields[at - 1].focus();
    } else if (event.key === "Enter" && !event.shiftKey) {
      event.preventDefault();
      if (event.target !== answer.comment) {
        if (!Number.isNaN(scoreOf(event.target))) fields[at + 1].focus();
      } else if (!hasStrayScore(answer)) {
        open(isDone(answer) ? answers[answers.indexOf(answer) + 1] ?? nextUnmarked() : answer);
      }
    }
  });
  answer.inputs.forEach((input, at) => {
    input.addEventListener("focus", () => input.select());
    input.addEventListener("input", (event) => {
      keep(answer);
      if (event.inputType === "insertText" && isComplete(input)) {
        fields[at + 1].focus();
        justScored = input;
      } else if (/^\d$/.test(input.value) && isWrong(input)) {
        input.select(); // the next key replaces it
      }
    });
    for (const button of input.parentNode.querySelectorAll("button")) {
      button.addEventListener("click", () => {
        input.value = button.value;
        keep(answer);
        fields[at + 1].focus();
        justScored = input;
      });
    }
  });
  answer.comment.addEventListener("focus", () => offerComments(answer));
  answer.comment.addEventListener("input", () => {
    keep(answer);
    offerComments(answer);
  });
}

// The sheet. A spreadsheet expects semicolons wherever people write a decimal comma.

function sheet() {
  const decimalSign = (0.5).toLocaleString().includes(",") ? "," : ".";
  const columns = [...new Set(answers.flatMap((answer) => answer.columns))];
  const written = (input) =>
    Number.isNaN(scoreOf(input)) ? input.value : String(scoreOf(input)).replace(".", decimalSign);
  const rows = answers.map(({ card, columns: own, inputs, comment }) => [
    card.id,
    marker,
    card.querySelector(".answer").textContent.slice(0, LONGEST_CELL),
    ...columns.map((column) => (own.includes(column) ? written(inputs[own.indexOf(column)]) : "")),
    comment.value.trim(),
    card.dataset.version,
  ]);
  const asText = (text) => `"${text.replace(/(^|[,;\t\n])(?=[\s"]*[=+\-@])/g, "$1'").replaceAll('"', '""')}"`;
  const line = (cells) => cells.map(asText).join(decimalSign === "," ? ";" : ",") + "\r\n";
  return "\ufeff" + [["id", "marker", "answer", ...columns, "comment", "version"], ...rows].map(line).join("");
}

byId("save").addEventListener("click", () => {
  const href = URL.createObjectURL(new Blob([sheet()], { type: "text/csv" }));
  Object.assign(document.createElement("a"), { href, download: `${assignment}-${marker}.csv` }).click();
  setUnsaved("");
});
byId("next").addEventListener("click", () => open(nextUnmarked()));
addEventListener("keydown", (event) => {
  const isPlainDigit = /^\d$/.test(event.key) && !(event.ctrlKey || event.metaKey || event.altKey);
  if (isPlainDigit && !event.target.matches("input, textarea") && !isDone(current)) open(current);
});
addEventListener("storage", (event) => {
  answers.filter((answer) => answer.key === event.key).forEach(restore);
  if (event.key === UNSAVED) byId("unsaved").textContent = event.newValue;
  showProgress();
});
addEventListener("beforeunload", (event) => {
  if (!byId("no-storage").hidden && byId("unsaved").textContent) event.preventDefault();
});

answers.forEach(restore);
answers.forEach(listenTo);
showProgress();
byId("unsaved").textContent = withStorage((storage) => storage.getItem(UNSAVED));
history.scrollRestoration = "manual";
const unmarked = answers.find((answer) => !isDone(answer));
if (unmarked === answers[0]) unmarked.inputs[0].focus({ preventScroll: true });
else open(unmarked);
