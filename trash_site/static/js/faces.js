// Typing the faces of real dice.
const FIELDS = "input[name=faces], input[name=npc_faces]";

function sayHowMany() {
  for (const hint of document.querySelectorAll("[data-placeholder-of]")) {
    document.getElementById(hint.dataset.placeholderOf)?.setAttribute("placeholder", hint.textContent);
  }
}
document.addEventListener("htmx:afterSettle", sayHowMany);
sayHowMany();

document.addEventListener("keydown", (event) => {
  const field = event.target;
  if (!field.matches(FIELDS) || event.ctrlKey || event.metaKey || event.altKey) return;
  // By position, since digits need Shift on a French keyboard.
  const face = event.code.match(/^Digit([1-6])$/)?.[1];
  if (face && event.key !== face) {
    event.preventDefault();
    field.setRangeText(face, field.selectionStart, field.selectionEnd, "end");
  }
});

// An empty field has the app roll its own dice. Enter, anywhere in the form, must not do that by surprise.
document.addEventListener("keydown", (event) => {
  const field = event.target;
  if (event.key !== "Enter" || !field.matches("input") || !field.form) return;
  const dice = [...field.form.querySelectorAll(FIELDS)];
  const empty = dice.filter((one) => !one.value.trim());
  // With one side's dice typed, Enter in the other's empty field leaves that side to the app.
  if (!empty.length || (empty.includes(field) && empty.length < dice.length)) return;
  event.preventDefault();
  if (empty.length < dice.length) empty[0].focus();
  else if (!dice.includes(field)) field.form.querySelector("button:enabled:not([type=button])")?.focus();
});
