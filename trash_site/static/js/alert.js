// The box that says why nothing was done, for as long as that is true.
import { isEdited, isTyped } from "./forms.js";
import { page } from "./page.js";

const READING_MS = 4000;
const box = document.getElementById("alert");
const text = document.getElementById("alert-text");
let refusal = null;
let timer;

export function dismiss() {
  clearTimeout(timer);
  refusal = null;
  box.togglePopover(false);
}

// `kind` is "waiting", "offline" or "broken", whose words are in base.html, or "refusal".
export function warn(kind) {
  dismiss(); // Shown anew, it comes above any open drawer.
  box.dataset.kind = kind;
  box.style.setProperty("--navigation", `${document.querySelector(".top").offsetHeight}px`); // to stay below it
  box.togglePopover(true);
  text.textContent = box.dataset[kind] ?? "";
}

export const isShowing = (kind) => box.dataset.kind === kind && box.matches(":popover-open");

export function refuse(html, code, form) {
  warn("refusal");
  text.innerHTML = html;
  // Catching up is all that a stale page needs.
  refusal = { form, push: code === "stale" ? null : page.lastPush, readAt: performance.now() + READING_MS };
}

// A refusal applies until the table changes, and after that if the words that it refused are still in their form.
document.addEventListener("refreshed", () => {
  if (!refusal || refusal.push === page.lastPush) return;
  const fields = refusal.form?.isConnected ? [...refusal.form.elements] : [];
  if (refusal.push !== null && fields.some((field) => isTyped(field) && isEdited(field))) return;
  clearTimeout(timer);
  timer = setTimeout(dismiss, refusal.readAt - performance.now());
});
document.addEventListener("answered", () => isShowing("offline") && dismiss());
document.addEventListener("keydown", ({ key }) => key === "Escape" && dismiss());
