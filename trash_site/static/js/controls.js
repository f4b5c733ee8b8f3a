// Steppers, the order of participants, keyboard shortcuts, and where the focus goes next.
const byId = (id) => document.getElementById(id);

function setScore(input, score) {
  // A score that a change of house rules has left beyond a limit may come back towards it, one point at a time.
  const now = Number(input.value);
  input.value = Math.min(Math.max(now, Number(input.max)), Math.max(Math.min(now, Number(input.min)), score));
  input.dispatchEvent(new Event("input", { bubbles: true }));
}

document.addEventListener("click", ({ target }) => {
  const { step, allScores } = target.dataset;
  if (step) {
    const input = target.closest(".stepper").querySelector("input[type=number]");
    setScore(input, Math.round(Number(input.value)) + Number(step));
  }
  if (allScores) for (const input of document.querySelectorAll(".stepper input")) setScore(input, Number(allScores));
});

// Numbers the ticked participants in the order in which they were ticked, then asks for the odds.
function recheck(form) {
  const order = form.elements.order;
  const ticked = [...form.querySelectorAll(".people input:checked")].map((box) => box.value);
  const ids = [...new Set([...order.value.split(" "), ...ticked])].filter((id) => ticked.includes(id));
  order.value = ids.join(" ");
  for (const side of form.querySelectorAll(".people")) {
    const boxes = [...side.querySelectorAll("input")];
    const ranked = ids.filter((id) => boxes.some((box) => box.value === id));
    for (const box of boxes) box.nextElementSibling.textContent = ranked.indexOf(box.value) + 1 || "";
  }
  htmx.trigger("#forecast", "recheck");
}

document.addEventListener("input", ({ target }) => {
  if (target.id === "no-shortcuts") localStorage.setItem("no-shortcuts", target.checked ? "yes" : "");
  if (!target.form?.matches(".draw") || target.type === "text") return;
  if (target.name === "difficulty") byId("threshold").value = "";
  recheck(target.form);
});
// Tapping the difficulty that was already chosen also drops a typed threshold.
document.addEventListener("click", ({ target }) => {
  if (target.name === "difficulty") target.dispatchEvent(new Event("input", { bubbles: true }));
});

let drawForm = document.querySelector(".draw");
let usesKeyboard = false;
const currentStep = () => byId("verdict") ?? byId("stage")?.firstElementChild;
let shownStep = currentStep();

document.addEventListener("refreshed", () => {
  const form = document.querySelector(".draw");
  if (form && drawForm) recheck(form); // It kept some choices, and the bowls may have changed.
  drawForm = form;
  const next = document.querySelector("[data-focus]");
  if (usesKeyboard && document.activeElement === document.body) (next ?? byId("main")).focus({ preventScroll: !next });
  // A new step of the action may begin above what is in sight.
  const step = currentStep();
  if (step !== shownStep && step?.matches(".verdict, .action, .result, .requisition, .urgent, .heading, .news")) {
    const covered = Math.max(0, byId("pools")?.getBoundingClientRect().bottom ?? 0);
    const top = byId("stage").getBoundingClientRect().top;
    if (top < covered) scrollBy(0, top - covered);
    byId("stage").scrollTop = 0; // On the GM's laptop it scrolls by itself.
  }
  shownStep = step;
});

document.addEventListener("pointerdown", () => (usesKeyboard = false));
document.addEventListener("keydown", (event) => {
  usesKeyboard = true;
  const isTyping = event.target.matches("textarea, select, input:not([type=radio], [type=checkbox])");
  if (isTyping || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  if (localStorage.getItem("no-shortcuts") || document.querySelector(".drawer:popover-open")) return;
  // By position for digits, which need Shift on a French keyboard. On a Swiss one, Shift and 7 make a slash.
  const key = event.key === "/" ? "/" : (event.code.match(/^Digit(\d)$/)?.[1] ?? event.key.toLowerCase());
  const control = document.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (!control) return;
  event.preventDefault();
  control.focus();
  control.click();
  control.select?.();
});
if (byId("no-shortcuts")) byId("no-shortcuts").checked = Boolean(localStorage.getItem("no-shortcuts"));

// A draft of the builder may bring back another face than the one that the page came with.
document.addEventListener("input", ({ target }) => {
  const face = target.form?.querySelector(".mirror [name=face]")?.value;
  for (const image of face ? target.form.querySelectorAll("img.sketch") : []) {
    const address = image.src.replace(/-\d+\.svg$/, `-${face}.svg`);
    if (image.src !== address) image.src = address;
  }
});
