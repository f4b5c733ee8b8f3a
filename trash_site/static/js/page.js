// Showing a newer version of the page without losing what somebody was typing.
import { isEdited } from "./forms.js";

const main = document.getElementById("main");
let edited = new Set();
let announced = document.getElementById("announcement")?.dataset.sequence;

export const page = { version: Number(document.body.dataset.version ?? 0), isLive: false, lastPush: "", keepsSeen: true };

// Call before each update. `replaced` is a form whose fields are meant to change.
export function protectTyping(replaced) {
  document.dispatchEvent(new Event("refreshing"));
  const fields = [...main.querySelectorAll("input, select, textarea")];
  edited = new Set(fields.filter((field) => field.form !== replaced && isEdited(field) && (field.type !== "range" || field.matches(":active"))));
  // What an edit started from must not move under it, or a conflict would go unnoticed.
  if (page.keepsSeen) for (const field of [...edited]) edited.add(field.form?.elements.seen);
  page.keepsSeen = true;
}

export function showPush() {
  protectTyping();
  htmx.swap(main, page.lastPush, { swapStyle: "morph:innerHTML" }, { contextElement: main });
}

export function refresh() {
  htmx.ajax("GET", location.pathname + location.search, { source: main });
}

Idiomorph.defaults.callbacks.beforeNodeMorphed = (node, newer) => {
  if (edited.has(node) || (node.hasAttribute?.("data-keep") && node.dataset.keep === newer.dataset.keep)) return false;
  // A die that changes face tumbles again.
  if (node.matches?.(".thrown .die") && node.className !== newer.className) {
    node.style.animation = "none";
    requestAnimationFrame(() => requestAnimationFrame(() => node.removeAttribute("style")));
  }
  return true;
};
Idiomorph.defaults.callbacks.beforeAttributeUpdated = (name) => !["open", "style", "aria-busy"].includes(name);
Idiomorph.defaults.callbacks.beforeNodeRemoved = (node) => !node.hasAttribute?.("data-added");

document.addEventListener("htmx:afterSettle", ({ target }) => {
  if (target !== main && target.parentElement !== main) return;
  const news = document.getElementById("announcement");
  if (news && news.dataset.sequence !== announced) {
    announced = news.dataset.sequence;
    document.getElementById("announcer").textContent = news.textContent;
  }
  document.dispatchEvent(new Event("refreshed"));
});

// The server shows times in this zone.
document.cookie = `zone=${Intl.DateTimeFormat().resolvedOptions().timeZone}; path=/; max-age=31536000; samesite=lax`;
