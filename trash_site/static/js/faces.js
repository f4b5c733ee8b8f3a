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
  // An empty field has the app roll its own dice: Enter must not do that by surprise.
  const fields = [...field.form.querySelectorAll(FIELDS)];
  const next = fields[fields.indexOf(field) + 1];
  if (event.key === "Enter" && (fields.every((one) => !one.value) || next?.value === "")) {
    event.preventDefault();
    if (field.value) next.focus();
  }
});
