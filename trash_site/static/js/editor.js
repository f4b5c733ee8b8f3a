// The scene editor's toolbar, the completion of names, and its keys.
const byId = (id) => document.getElementById(id);
const MAX_SUGGESTIONS = 6;
const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replaceAll("œ", "oe").replaceAll("’", "'");
const selectionOf = (area) => area.value.slice(area.selectionStart, area.selectionEnd);

// `execCommand` is deprecated, but nothing else keeps the browser's undo.
export function write(area, text, start = area.selectionStart, end = area.selectionEnd) {
  area.focus();
  area.setSelectionRange(start, end);
  if (document.execCommand(text ? "insertText" : "delete", false, text)) return;
  area.setRangeText(text, start, end, "end");
  area.dispatchEvent(new Event("input", { bubbles: true }));
}

// Quotes the lines of the selection, or takes their signs away.
function togglePassage(area) {
  const { value, selectionStart, selectionEnd } = area;
  const start = selectionStart && value.lastIndexOf("\n", selectionStart - 1) + 1;
  const end = `${value}\n`.indexOf("\n", selectionOf(area).endsWith("\n") ? selectionEnd - 1 : selectionEnd);
  const lines = value.slice(start, end).split("\n");
  const isQuoted = lines.every((line) => line.startsWith(">"));
  write(area, lines.map((line) => (isQuoted ? "" : "> ") + line.replace(/^> ?/, "")).join("\n"), start, end);
}

function startLink(area) {
  const [, before, name, after] = selectionOf(area).match(/^(\s*)(.*?)(\s*)$/s);
  write(area, `${before}[[${name}]]${after}`);
  if (!name) area.selectionStart = area.selectionEnd = area.selectionEnd - after.length - 2;
  suggest();
}

function insertRoll({ label, characteristic, level, threshold }) {
  const words = label.value.replace(/[[\]|\\]/g, " ").trim();
  const challenge = threshold.value ? `${characteristic.value} ${Number(threshold.value)}` : `${characteristic.value}, ${level.value}`;
  const colon = document.documentElement.lang === "fr" ? " : " : ": ";
  const area = byId("scene-text");
  const space = selectionOf(area).match(/\s*$/)[0]; // A double click takes the space after its word.
  byId("roll").hidePopover();
  write(area, `[[${words && words + colon}${challenge}]]${space}`);
}

// The name that is being typed before the caret, if any.
function openLink(area) {
  return area.selectionStart === area.selectionEnd ? area.value.slice(0, area.selectionStart).match(/\[\[([^[\]\n|]{0,50})$/)?.[1] : undefined;
}

function show(options) {
  byId("suggestions").replaceChildren(...options);
  byId("suggestions").hidden = !options.length;
  point(options[0]);
}

function point(option) {
  for (const one of byId("suggestions").children) one.setAttribute("aria-selected", one === option);
  if (option) byId("scene-text").setAttribute("aria-activedescendant", option.id);
  else byId("scene-text").removeAttribute("aria-activedescendant");
  if (option) option.parentElement.scrollLeft = option.offsetLeft - 40;
}

function suggest() {
  const typed = openLink(byId("scene-text"));
  if (typed === undefined) return show([]);
  const place = ({ value }) => fold(value).indexOf(fold(typed));
  const found = [...byId("names").options].filter((name) => place(name) >= 0).sort((one, other) => Boolean(place(one)) - Boolean(place(other)));
  show(
    found.slice(0, MAX_SUGGESTIONS).map(({ value, text }, at) => {
      const option = Object.assign(document.createElement("li"), { id: `suggestion${at}` });
      option.setAttribute("role", "option");
      option.dataset.name = value;
      option.append(`${value} `, Object.assign(document.createElement("small"), { textContent: text }));
      return option;
    }),
  );
}

function complete(option) {
  const area = byId("scene-text");
  const caret = area.selectionStart;
  const [rest = "", closing = "]]"] = area.value.slice(caret).match(/^[^[\]\n|]*(\]\]|\|(?=[^[\]\n]*\]\]))/) ?? [];
  write(area, option.dataset.name + closing, caret - openLink(area).length, caret + rest.length);
}

function steer(event) {
  const options = [...byId("suggestions").children];
  const at = options.findIndex((option) => option.getAttribute("aria-selected") === "true");
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!options.length || event.isComposing) return;
  if (step) point(options.at((at + step) % options.length));
  else if (["Enter", "Tab"].includes(event.key) && !event.shiftKey) complete(options[at]);
  else if (event.key === "Escape") show([]);
  else return;
  event.preventDefault();
}

// The text keeps the focus, and so a phone its keyboard.
document.addEventListener("mousedown", (event) => event.target.closest("[data-mark], #suggestions") && event.preventDefault());
document.addEventListener("click", ({ target }) => {
  ({ passage: togglePassage, link: startLink })[target.dataset.mark]?.(byId("scene-text"));
  if (target.closest("#suggestions li")) complete(target.closest("li"));
  if (target.id === "scene-text") show([]);
});
document.addEventListener("input", ({ target }) => {
  if (target.id === "scene-text") suggest();
  if (target.name === "level") target.form.elements.threshold.value = "";
  target.form?.querySelector("[data-done]")?.classList.remove("done");
});
document.addEventListener("focusout", ({ target }) => target.id === "scene-text" && show([]));
document.addEventListener("keyup", ({ target, key }) => target.id === "scene-text" && /Left|Right|Home|End|Page/.test(key) && show([]));
document.addEventListener(
  "beforetoggle",
  ({ target, newState }) => {
    if (target.id === "roll" && newState === "open") byId("roll-form").elements.label.value = selectionOf(byId("scene-text")).trim();
  },
  true,
);
document.addEventListener("submit", (event) => {
  if (event.target.id !== "roll-form") return;
  event.preventDefault();
  insertRoll(event.target.elements);
});

let refocused = null;
document.addEventListener("keydown", (event) => {
  if (event.target.id === "scene-text") return steer(event);
  const button = event.altKey && byId({ ArrowUp: "earlier", ArrowDown: "later" }[event.key]);
  if (!button || event.target.matches("select, textarea")) return;
  event.preventDefault();
  refocused = event.target.id;
  button.click();
});

let saved = null;
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (!detail.isError && detail.requestConfig.verb === "post") saved = detail.requestConfig.elt.getAttribute("id");
});
document.addEventListener("refreshed", () => {
  if (document.activeElement === byId("main") || document.activeElement === document.body) byId(refocused)?.focus();
  const button = byId(saved)?.querySelector("[data-done]");
  button?.classList.add("done");
  if (button) byId("announcer").textContent = button.dataset.done;
  refocused = saved = null;
});

// The address names what is open, or a reordering would put another scene under the editor.
const open = document.querySelector("#outline [aria-current]");
if (open && !location.search) history.replaceState(null, "", open.href + location.hash);
// On a phone the scenes are in a row that scrolls.
if (open) byId("outline-list").scrollLeft = open.offsetLeft - 60;
