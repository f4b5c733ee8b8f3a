// Saves a form with `data-autosave` as it is typed in. The server merges in what others wrote, and answers with the result.
// Until it has, the work is kept in this browser as { url, about, seen, sent, values, at }: where it goes, the form's
// hidden fields, what the edit started from, the values of a request that got no answer, the latest values, and when.
import { attempt, isEdited, isTyped, newKey } from "./forms.js";
import { refresh } from "./page.js";

const PAUSE_MS = 600;
const LONGEST_WAIT_MS = 5000;
const RETRY_MS = 4000;
const ANSWER_PATIENCE_MS = 15000;
const LEAVING_PATIENCE_MS = 1500;
const KEEPALIVE_CHARACTERS = 16000; // Browsers refuse such a request above 64 kB.
const CONTEXT_CHARACTERS = 64;
const KEPT_MS = 90 * 24 * 3600 * 1000;
const PREFIX = `autosave ${document.body.dataset.author} `;

const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);
// As core/forms.py reads a field.
const tidy = (field, value) => (field.type === "textarea" ? value : value.replace(/\s+/g, " ")).normalize("NFC").trim();

// Gives { state } and, once saved, `now`; or, if refused, `reason`.
async function send({ url, about, seen }, values) {
  const body = new FormData();
  const fields = { ...about, ...values, seen: JSON.stringify(seen) };
  for (const [name, value] of Object.entries(fields)) body.append(name, value);
  const token = document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "";
  try {
    const response = await fetch(url, {
      method: "POST",
      body,
      headers: { "X-CSRFToken": token, "HX-Request": "true" },
      keepalive: JSON.stringify(fields).length < KEEPALIVE_CHARACTERS,
      signal: AbortSignal.timeout(ANSWER_PATIENCE_MS),
    });
    if (response.headers.has("HX-Redirect") || [403, 404].includes(response.status)) return { state: "out" };
    if (response.ok) return { state: "saved", now: await response.json() };
    if (![400, 409, 413, 422].includes(response.status)) return { state: "offline" };
    const { body: faults } = new DOMParser().parseFromString(await response.text(), "text/html");
    return { state: "refused", reason: faults.textContent.trim() };
  } catch {
    return { state: "offline" };
  }
}

// Where a caret goes in a newer text: after the words that it followed, or as many of them as are left.
function placeOf(caret, old, text) {
  for (let length = Math.min(caret, CONTEXT_CHARACTERS); length; length >>= 1) {
    const words = old.slice(caret - length, caret);
    const places = [text.lastIndexOf(words, caret - length), text.indexOf(words, caret - length)].filter((at) => at >= 0);
    const [nearest] = places.map((at) => at + length).sort((one, other) => Math.abs(one - caret) - Math.abs(other - caret));
    if (nearest) return nearest;
  }
  return Math.min(caret, text.length);
}

function rewrite(field, merged) {
  const { value: old, selectionEnd, scrollTop } = field;
  const text = merged + old.slice(old.trimEnd().length); // The server drops the line that was just begun.
  field.value = text;
  if (selectionEnd === undefined) return;
  field.selectionStart = field.selectionEnd = placeOf(selectionEnd, old, text);
  field.scrollTop = scrollTop;
}

class Editor {
  name = PREFIX + newKey();
  sending = null;
  timer = null;
  savedAt = performance.now();

  constructor(form) {
    this.form = form;
    this.status = form.querySelector(".saving");
    this.fields = [...form.querySelectorAll("input:not([type=hidden]), select, textarea")];
    const about = [...form.querySelectorAll("[type=hidden]")].filter(({ name }) => !/^(seen|key|csrf)/.test(name));
    this.work = {
      url: form.dataset.autosave,
      about: Object.fromEntries(about.map(({ name, value }) => [name, value])),
      seen: JSON.parse(form.elements.seen.defaultValue),
    };
    // On Back, a browser may put in its own memory of the fields, which does not go with `seen`.
    for (const field of this.fields) field.value = this.work.seen[field.name];
    form.addEventListener("input", ({ target }) => this.typed(target));
    form.addEventListener("focusout", () => this.isBehind() && this.save());
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.save();
    });
  }

  values() {
    const valueOf = (field) => tidy(field, field.value) || (field.required ? this.work.seen[field.name] : "");
    return Object.fromEntries(this.fields.map((field) => [field.name, valueOf(field)]));
  }

  isBehind() {
    return Boolean(this.work.sent) || Object.entries(this.values()).some(([name, value]) => value !== this.work.seen[name]);
  }

  keep() {
    const work = JSON.stringify({ ...this.work, values: this.values(), at: Date.now() });
    this.isKept = attempt(() => (this.isBehind() ? localStorage.setItem(this.name, work) : localStorage.removeItem(this.name))) !== null;
  }

  adopt({ seen, sent, values }) {
    Object.assign(this.work, { seen, sent });
    for (const field of this.fields) field.value = values[field.name];
    this.keep();
    this.say("saving");
    this.save();
  }

  say(state, reason = "") {
    const words = `${this.status.dataset[state]} ${reason}`.trim();
    const [span, link] = this.status.querySelectorAll("span, a");
    if (span.textContent === words) return;
    // A screen reader hears of trouble and of its end, not of every save.
    if ([state, this.status.dataset.state].some((one) => !one.startsWith("sav"))) document.getElementById("announcer").textContent = words;
    this.status.dataset.state = state;
    span.textContent = words;
    if (!link) return; // A player has no account to log in to.
    link.hidden = state !== "out";
    link.search = new URLSearchParams({ next: location.pathname + location.search });
  }

  typed(field) {
    this.keep();
    if (this.status.dataset.state.startsWith("sav")) this.say(this.isBehind() ? "saving" : "saved");
    if (field.hasAttribute("data-when-left")) return;
    this.later(performance.now() - this.savedAt > LONGEST_WAIT_MS && this.timer ? 0 : PAUSE_MS);
  }

  later(delay) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.save(), delay);
  }

  // With nothing to save, it still brings what others wrote.
  save() {
    clearTimeout(this.timer);
    this.timer = null;
    return (this.sending ??= this.exchange().finally(() => (this.sending = null)));
  }

  async exchange() {
    const { work } = this;
    const before = work.seen;
    let answer;
    do {
      // An unanswered request goes again first. Otherwise, newer words would clash with it if it did arrive.
      const sent = work.sent ?? this.values();
      if (this.isBehind()) work.sent = sent;
      this.keep();
      answer = await send(work, sent);
      this.savedAt = performance.now();
      if (answer.now) this.take(sent, answer.now);
      if (answer.now || answer.state === "refused") work.sent = undefined;
      if (answer.state === "refused" && !same(sent, this.values())) answer.state = "saving";
      this.keep();
    } while (answer.state === "saving" || (answer.now && this.isBehind() && !this.timer));
    const isFine = answer.now || (answer.state === "offline" && !this.isBehind());
    this.say(isFine ? (this.isBehind() ? "saving" : "saved") : answer.state, answer.reason);
    if (answer.now && this.isBehind()) this.later(PAUSE_MS);
    if (!answer.now && answer.state !== "refused" && this.isBehind()) this.later(RETRY_MS);
    if (!same(before, work.seen) && this.form.isConnected && !isLeaving && answer.now) refresh();
  }

  take(sent, now) {
    const merged = this.fields.filter(({ name }) => now[name] !== sent[name]);
    const values = this.values();
    if (merged.some(({ name }) => values[name] !== sent[name])) {
      // It was typed in meanwhile. The next save starts from what was sent, and is merged in its turn.
      this.work.seen = { ...this.work.seen, ...sent };
      return;
    }
    for (const field of merged) rewrite(field, now[field.name]);
    this.work.seen = now;
  }
}

const editors = new Map();
let isLeaving = false;
const behind = () => [...editors.values()].filter((editor) => editor.isBehind());

function keptWork() {
  const names = (attempt(() => Object.keys(localStorage)) ?? []).filter((name) => name.startsWith(PREFIX));
  const others = names.filter((name) => ![...editors.values()].some((editor) => editor.name === name));
  return others.map((name) => [name, attempt(() => JSON.parse(localStorage.getItem(name)))]).filter(([, work]) => work);
}

function watchForms() {
  for (const [form, editor] of editors) {
    if (form.isConnected) continue;
    clearTimeout(editor.timer);
    editors.delete(form);
  }
  for (const form of document.querySelectorAll("form[data-autosave]")) {
    if (editors.has(form)) continue;
    const editor = new Editor(form);
    const [name, work] = keptWork().find(([, { url, about }]) => url === editor.work.url && same(about, editor.work.about)) ?? [];
    editors.set(form, editor);
    if (!work) continue;
    editor.adopt(work);
    localStorage.removeItem(name);
  }
}

// What was left unsaved on another page, such as the scene before.
async function saveLeftovers() {
  for (const [name, work] of keptWork()) {
    if (Date.now() - work.at > KEPT_MS) localStorage.removeItem(name);
    if (work.sent && !(await send(work, work.sent)).now) continue;
    if ((await send({ ...work, seen: { ...work.seen, ...work.sent } }, work.values)).now) localStorage.removeItem(name);
  }
}

const saveAll = () => Promise.all([...editors.values()].map((editor) => editor.save()));

// Forms that are saved by a button, which leaving presses if it has `data-on-leaving`.
const hasWords = ({ form }) => [...form.elements].filter(isTyped).some(isEdited);
const unpressed = () => [...document.querySelectorAll("[data-on-leaving]")].filter(hasWords);

async function pressAll() {
  for (const { form } of unpressed()) {
    const answered = new Promise((resolve) => document.addEventListener("htmx:afterRequest", resolve, { once: true }));
    form.requestSubmit();
    await answered;
  }
}

// A link waits a moment for the last words, so that the next page has them.
document.addEventListener("click", async (event) => {
  const link = event.target.closest("a[href]:not([target])");
  if (!link || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (!behind().length && !unpressed().length) return;
  event.preventDefault();
  isLeaving = true;
  await Promise.race([saveAll().then(pressAll), new Promise((resolve) => setTimeout(resolve, LEAVING_PATIENCE_MS))]);
  location.assign(link.href);
  isLeaving = false;
});
addEventListener("beforeunload", (event) => behind().some((editor) => !editor.isKept) && event.preventDefault());
addEventListener("pagehide", () => behind().forEach((editor) => editor.save()));
document.addEventListener("visibilitychange", () => (document.hidden ? behind().forEach((editor) => editor.save()) : saveAll()));
addEventListener("focus", saveAll);
// Back shows the page as it was, from memory or from the cache.
const isFromHistory = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
addEventListener("pageshow", ({ persisted }) => (persisted || isFromHistory) && saveAll().then(refresh));
addEventListener("online", () => saveAll().then(saveLeftovers));
// A move may have renamed something that the text names.
document.addEventListener("htmx:afterRequest", ({ detail: { successful, requestConfig, xhr } }) => {
  if (successful && requestConfig.verb === "post" && !xhr.getResponseHeader("HX-Redirect")) saveAll();
});
document.addEventListener("refreshed", watchForms);
// A file needs no button of its own.
document.addEventListener("change", ({ target }) => target.matches("[data-sends]") && target.files.length && target.form.requestSubmit());

watchForms();
saveLeftovers();
