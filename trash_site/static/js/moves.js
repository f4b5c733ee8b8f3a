// Sending a move, and showing the new page without losing what somebody was typing.
const alertBox = document.getElementById("alert");
const alertText = document.getElementById("alert-text");

// getRandomValues, unlike randomUUID, works on plain HTTP.
const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
// Kept until the server has answered, so that a double tap or a resend carries the same one.
let key = newKey();
let announced = document.getElementById("announcement")?.dataset.sequence;
let edited = new Set();

const isMove = (element) => element instanceof HTMLFormElement;

function isEdited(field) {
  if (field.type === "radio" || field.type === "checkbox") return field.checked !== field.defaultChecked;
  if (field.options) return field.selectedIndex !== Math.max(0, [...field.options].findIndex((o) => o.defaultSelected));
  return field.value !== field.defaultValue;
}

Idiomorph.defaults.callbacks.beforeNodeMorphed = (node) => !edited.has(node) && !node.hasAttribute?.("data-keep");
Idiomorph.defaults.callbacks.beforeAttributeUpdated = (name) => name !== "open";

function warn(show) {
  alertBox.togglePopover(false); // Shown anew, it comes above any open drawer.
  alertBox.togglePopover(true);
  show(alertText);
}

function refresh() {
  htmx.ajax("GET", location.pathname + location.search, { source: "#main" });
}

// The second tap of a double tap often lands after the answer, on whatever button is there by then.
document.addEventListener(
  "click",
  (event) => {
    const button = event.target.closest("button");
    const counts = !button?.form || button.type !== "submit" || button.form.dataset.mode === "repeat";
    if (event.detail > 1 && !counts && !button.hasAttribute("hx-post")) event.preventDefault();
  },
  true,
);
document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.repeat) event.preventDefault();
  if (event.key === "Escape") alertBox.togglePopover(false);
});

document.addEventListener("htmx:configRequest", ({ detail }) => {
  if (isMove(detail.elt)) detail.parameters.key = key;
});

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.isError || detail.target.id !== "main") return;
  const source = detail.requestConfig.elt;
  if (isMove(source)) {
    key = newKey();
    alertBox.togglePopover(false);
    source.reset();
    if (!source.dataset.mode) source.closest(".drawer")?.togglePopover(false);
  }
  // A button that fills in its own form, such as the builder's dice, means to replace what is there.
  const fields = [...detail.target.querySelectorAll("input, select, textarea")];
  edited = new Set(fields.filter((field) => field.form !== source.form && isEdited(field)));
});

document.addEventListener("htmx:afterSettle", ({ detail }) => {
  if (detail.target.id !== "main") return;
  const news = document.getElementById("announcement");
  if (news && news.dataset.sequence !== announced) {
    announced = news.dataset.sequence;
    document.getElementById("announcer").textContent = news.textContent;
  }
  document.dispatchEvent(new Event("refreshed"));
});

document.addEventListener("htmx:responseError", ({ detail }) => {
  if (!detail.xhr.getResponseHeader("X-Refusal")) return warn((box) => (box.textContent = alertBox.dataset.broken));
  warn((box) => (box.innerHTML = detail.xhr.responseText));
  refresh(); // A refusal often means that this page was behind.
});
for (const failure of ["htmx:sendError", "htmx:timeout"]) {
  document.addEventListener(failure, () => warn((box) => (box.textContent = alertBox.dataset.offline)));
}

// The server shows times in this zone.
document.cookie = `zone=${Intl.DateTimeFormat().resolvedOptions().timeZone}; path=/; max-age=31536000; samesite=lax`;
