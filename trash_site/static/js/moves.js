// Sending a move exactly once, and saying why when it is refused.
import { page, protectTyping, refresh, showPush } from "./page.js";

const PUSH_PATIENCE_MS = 1000;
const main = document.getElementById("main");
const alertBox = document.getElementById("alert");
const alertText = document.getElementById("alert-text");

// getRandomValues, unlike randomUUID, works on plain HTTP.
const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
// Kept until the server has answered, so that a double tap or a resend carries the same one.
let key = newKey();

const isMove = (element) => element instanceof HTMLFormElement;

function warn(show) {
  alertBox.togglePopover(false); // Shown anew, it comes above any open drawer.
  alertBox.togglePopover(true);
  show(alertText);
}

// On a live page a move is answered with nothing, because the stream brings the result.
function awaitPush(version) {
  if (page.version > version) return showPush(); // It came first, while the form still held what was typed.
  document.body.classList.add("waiting");
  setTimeout(() => page.version > version || refresh(), PUSH_PATIENCE_MS);
}
document.addEventListener("refreshed", () => document.body.classList.remove("waiting"));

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
  if (detail.verb === "post") detail.headers["X-CSRFToken"] = document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1];
  if (!isMove(detail.elt)) return;
  detail.parameters.key = key;
  if (page.isLive) detail.headers["X-Live"] = "true";
});

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.target !== main) return;
  const { xhr } = detail;
  const source = detail.requestConfig.elt;
  if (detail.isError) {
    if (!xhr.getResponseHeader("X-Refusal")) return warn((box) => (box.textContent = alertBox.dataset.broken));
    warn((box) => (box.innerHTML = xhr.responseText));
    page.keepsSeen = false;
    return refresh(); // A refusal often means that this page was behind.
  }
  if (isMove(source)) {
    key = newKey();
    alertBox.togglePopover(false);
    source.reset();
    if (!source.dataset.mode) source.closest(".drawer:popover-open")?.hidePopover();
  }
  // A push may have removed the form meanwhile, and then it no longer inherits these from <main>.
  Object.assign(detail, { selectOverride: "#main", swapOverride: "morph" });
  const version = Number(xhr.getResponseHeader("X-Version"));
  if (xhr.status === 204) return awaitPush(version);
  if (version && version < page.version) detail.shouldSwap = false;
  else page.version = version;
  // A button that fills in its own form, such as the builder's dice, means to replace what is there.
  protectTyping(source.form);
});

for (const failure of ["htmx:sendError", "htmx:timeout"]) {
  document.addEventListener(failure, ({ detail }) => {
    if (detail.requestConfig.verb === "post") warn((box) => (box.textContent = alertBox.dataset.offline));
  });
}
