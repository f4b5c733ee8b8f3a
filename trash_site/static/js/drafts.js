// Keeps what is typed in any form, in this browser, until the server has saved it or its author drops it.
// A draft is { values, seen, key, at }: the fields that were changed, what the edit started from, the request key that
// it is sent with, and when it was written.
import { addition, addressOf, attempt, defaultOf, identityOf, isTick, isTyped, newKey, valueOf } from "./forms.js";

const KEPT_MS = 90 * 24 * 3600 * 1000;
const PREFIX = "draft ";
const main = document.getElementById("main");
// `answers` is there on a page that answers a POST, and holds the key of that request.
const { author, answers } = document.body.dataset;
// For each form on the page: its draft's name, the values last stored, and the notice.
const watched = new WeakMap();
// What the server has, for a field whose default may stop saying so.
const stored = new WeakMap();

// Storage can be full or forbidden. Forms then work without drafts.
const read = (name) => attempt(() => JSON.parse(localStorage.getItem(name)));
const write = (name, draft) => attempt(() => localStorage.setItem(name, JSON.stringify(draft)));
const erase = (name) => attempt(() => localStorage.removeItem(name));
const names = () => (attempt(() => Object.keys(localStorage)) ?? []).filter((name) => name.startsWith(PREFIX));

const isMove = (form) => form.hasAttribute("hx-post");
const nameOf = (form) => `${PREFIX}${author} ${identityOf(form)}`;
const placeOf = (field) => field.id || (isTick(field) ? `${field.name}=${field.value}` : field.name);
const storedIn = (field) => (stored.has(field) ? stored.get(field) : defaultOf(field));

function fieldsOf(form) {
  if (form.querySelector("[type=password]")) return [];
  const fields = [...form.querySelectorAll("input:not([type=hidden], [type=file]), select, textarea")];
  // Dice and choices belong to one roll, and must not turn up in another: only its words are kept.
  const isRoll = form.querySelector("[name$=faces][inputmode]");
  return isRoll ? fields.filter((field) => isTyped(field) && field.type !== "number" && !field.inputMode) : fields;
}

function changesIn(form) {
  const counts = (field) => field.type !== "radio" || field.checked;
  const changed = fieldsOf(form).filter((field) => counts(field) && valueOf(field) !== storedIn(field));
  if (isMove(form) && !changed.some(isTyped)) return null; // A tick at the table is not work to keep.
  return changed.length ? Object.fromEntries(changed.map((field) => [placeOf(field), valueOf(field)])) : null;
}

const snapshotOf = (form) => JSON.stringify([changesIn(form), form.elements.seen?.value]);

function keep(form) {
  forgetSavedPage();
  const state = watched.get(form);
  const values = changesIn(form);
  state.snapshot = snapshotOf(form);
  if (values) {
    const key = read(state.name)?.key ?? `draft-${newKey()}`;
    write(state.name, { values, seen: form.elements.seen?.value, key, at: Date.now() });
  } else {
    erase(state.name);
    state.notice?.remove();
  }
}

function fill(fields, valueFor) {
  for (const field of fields) field[isTick(field) ? "checked" : "value"] = valueFor(field);
  fields.at(-1)?.dispatchEvent(new Event("input", { bubbles: true })); // for totals and counters, and for `keep`
}

function restore(form, state) {
  const draft = read(state.name);
  if (!draft) return;
  const fields = fieldsOf(form).filter((field) => placeOf(field) in draft.values);
  const valueFor = (field) => draft.values[placeOf(field)];
  const different = fields.filter((field) => defaultOf(field) !== valueFor(field));
  const { seen } = form.elements;
  const shown = seen?.value;
  if (answers !== undefined && !isMove(form) && addressOf(form) === location.pathname) {
    // A form that was sent back shows what was typed, not what is stored, and any conflict with it.
    for (const field of fields) stored.set(field, undefined);
    fill(different, valueFor);
    return keep(form);
  }
  if (!different.length) return erase(state.name);
  // The edit started from older values, and the server must compare with those.
  if (seen && draft.seen) seen.value = draft.seen;
  for (const field of different) field.closest("details")?.setAttribute("open", "");
  state.notice = addition("draft-notice");
  state.notice.querySelector("button").addEventListener("click", () => {
    if (seen) seen.value = shown;
    fill(fieldsOf(form), storedIn);
    form.querySelector("button:not([hidden], [type=button])")?.focus({ preventScroll: true });
  });
  form.prepend(state.notice);
  fill(different, valueFor);
}

// A closed drawer hides its notice, so the button that opens it is marked.
function markDrawers() {
  for (const button of main.querySelectorAll("[popovertarget]:not([popovertargetaction])")) {
    button.classList.toggle("has-draft", Boolean(button.popoverTargetElement?.querySelector(".draft-notice")));
  }
}

function watchForms() {
  for (const form of main.querySelectorAll("form[method=post]:not([data-no-draft])")) {
    const fields = fieldsOf(form);
    const known = watched.get(form);
    const name = fields.length ? nameOf(form) : null;
    if (known?.name === name) {
      // An update can fill a form in, or move its `seen`. A tab with no changes leaves another tab's draft alone.
      if (known.snapshot !== snapshotOf(form) && changesIn(form) && (!isMove(form) || read(name))) keep(form);
      continue;
    }
    known?.notice?.remove(); // An update has made another form of this element.
    watched.delete(form);
    if (!name) continue;
    if (!isMove(form)) for (const field of fields) stored.set(field, defaultOf(field));
    watched.set(form, { name, snapshot: snapshotOf(form) });
    restore(form, watched.get(form));
  }
  markDrawers();
}

// A draft is always sent with the same key, so one whose answer was lost is not saved twice.
export const draftKeyOf = (form) => (watched.has(form) ? read(watched.get(form).name)?.key : undefined);

export function forgetDraft(key, form) {
  for (const name of names()) if (key && read(name)?.key === key) erase(name);
  watched.get(form)?.notice?.remove();
}

// The cookie is set by `SavedDraftMiddleware`.
function forgetSavedPage() {
  const key = document.cookie.match(/(?:^|; )saved_draft=([\w-]+)/)?.[1];
  if (!key) return;
  forgetDraft(key);
  document.cookie = "saved_draft=; path=/; max-age=0";
}

document.addEventListener("input", ({ target }) => {
  if (!watched.has(target.form) || !fieldsOf(target.form).includes(target)) return;
  keep(target.form);
  markDrawers();
});

// A page that reviews a draft, such as the house rules', saves it or drops it in that form's place.
const reviewed = () => names().map(read).find((draft) => answers && draft?.key === answers)?.key;

main.addEventListener("submit", ({ target: form }) => {
  if (isMove(form) || !form.elements.key) return;
  const isReview = !main.querySelector("input:not([type=hidden]), textarea");
  form.elements.key.value = draftKeyOf(form) ?? (isReview ? reviewed() : null) ?? form.elements.key.value;
});
main.addEventListener("click", ({ target }) => target.closest("[data-drops-draft]") && forgetDraft(answers));

document.addEventListener("refreshed", watchForms);
// Not sooner, for htmx to hear the fields being filled.
document.addEventListener("DOMContentLoaded", () => {
  forgetSavedPage();
  for (const name of names()) if (!(Date.now() - read(name)?.at < KEPT_MS)) erase(name);
  watchForms();
});
