// A browser cuts a paste at `maxlength` without a word. Here the text stays, and a counter says what is too much.
import { addition } from "./forms.js";

const SHOWN_FROM = 0.8;
const counters = new WeakMap();

// As core/forms.py counts.
function lengthOf({ type, value }) {
  const text = value.normalize("NFC").trim();
  return [...(type === "textarea" ? text : text.replace(/\s+/g, " "))].length;
}

function count(field) {
  if (field.hasAttribute("maxlength")) field.dataset.limit = field.maxLength;
  field.removeAttribute("maxlength");
  const limit = Number(field.dataset.limit);
  const length = lengthOf(field);
  if (length <= limit * SHOWN_FROM) {
    field.removeAttribute("aria-description");
    return counters.get(field)?.remove();
  }
  if (!counters.has(field)) counters.set(field, addition("counter"));
  const counter = counters.get(field);
  const excess = length > limit ? ` · ${counter.dataset.excess.replace("#", length - limit)}` : "";
  counter.textContent = `${length} / ${limit}${excess}`;
  counter.classList.toggle("over", length > limit);
  field.setAttribute("aria-description", counter.textContent);
  if (field.nextElementSibling !== counter) field.after(counter);
}

function countAll() {
  const fields = [...document.querySelectorAll("[maxlength], [data-limit]")];
  for (const counter of document.querySelectorAll(".counter")) {
    if (counters.get(counter.previousElementSibling) !== counter) counter.remove();
  }
  fields.forEach(count);
}

document.addEventListener("input", countAll);
document.addEventListener("refreshed", countAll);
countAll();
