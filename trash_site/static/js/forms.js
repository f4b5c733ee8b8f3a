// What the other scripts need to know about a form.

// These say when a form was shown, not what it is about.
const PASSING = ["csrfmiddlewaretoken", "key", "seen", "after", "step", "expected"];

// getRandomValues, unlike randomUUID, works on plain HTTP.
export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

// For what a browser may refuse, such as storage.
export function attempt(action) {
  try {
    return action();
  } catch {
    return null;
  }
}

export const isTick = (field) => field.type === "radio" || field.type === "checkbox";
export const isTyped = (field) => ["text", "textarea", "number"].includes(field.type);
export const valueOf = (field) => (isTick(field) ? field.checked : field.value);

export function defaultOf(field) {
  if (isTick(field)) return field.defaultChecked;
  if (!field.options) return field.defaultValue;
  return ([...field.options].find((option) => option.defaultSelected) ?? field.options[0])?.value ?? "";
}

export const isEdited = (field) => valueOf(field) !== defaultOf(field);

// Attributes, because a field named "action" or "id" hides the form's property.
export const addressOf = (form) => form.getAttribute("action") ?? location.pathname;

// Tells a form from every other, wherever and whenever it is shown.
export function identityOf(form) {
  const about = [...form.querySelectorAll(":scope > [type=hidden]:not([id])")]
    .filter(({ name }) => !PASSING.includes(name))
    .map(({ name, value }) => [name, value]);
  return `${addressOf(form)}#${form.getAttribute("id") ?? ""}?${new URLSearchParams(about)}`;
}

// A copy of one of base.html's templates, which updates of the page leave in place.
export function addition(name) {
  const element = document.getElementById(name).content.firstElementChild.cloneNode(true);
  element.id = `${name}-${newKey()}`; // Or an update would take it for an element of its own.
  element.dataset.added = "";
  return element;
}
