// The replay's slider alone holds the position. Answers never touch it, so a slow one cannot take back a key press.
const slider = () => document.getElementById("step");

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-steps]");
  if (!button) return;
  slider().valueAsNumber += Number(button.dataset.steps);
  slider().dispatchEvent(new Event("input"));
});

document.addEventListener("htmx:afterSettle", () => history.replaceState(null, "", `?step=${slider().value}`));
