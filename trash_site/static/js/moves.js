// Sending a move exactly once, showing that it is on its way, and saying why when it is refused.
import { dismiss, isShowing, refuse, warn } from "./alert.js";
import { draftKeyOf, forgetDraft } from "./drafts.js";
import { identityOf, newKey } from "./forms.js";
import { page, protectTyping, refresh, showPush } from "./page.js";

const PUSH_PATIENCE_MS = 1000;
const ANSWER_PATIENCE_MS = 2000;
const DOUBLE_CLICK_MS = 1000;
const SLOWEST_BYTES_A_MS = 10;
const main = document.getElementById("main");

// Kept until the server has answered, so that a resend carries the same one.
let key = newKey();
// The requests whose result is not on the page yet.
const pending = new Map();

const isMove = (element) => element instanceof HTMLFormElement;

function finish(xhr) {
  const request = pending.get(xhr);
  if (!pending.delete(xhr)) return;
  clearTimeout(request.timer);
  request.button?.removeAttribute("aria-busy");
  // Undo stays in its place but now stands for another move, which a second tap was asking for.
  const { again, form } = request;
  const isAnother = again?.isConnected && again.form.dataset.mode === "next" && identityOf(again.form) !== form;
  if (isAnother && xhr.status === 204 && !isShowing("waiting")) again.click();
  if (pending.size) return;
  document.body.classList.remove("waiting");
  if (isShowing("waiting")) dismiss();
}

function finishAnswered() {
  for (const xhr of [...pending.keys()]) if (xhr.readyState === XMLHttpRequest.DONE) finish(xhr);
}

document.addEventListener("htmx:beforeSend", ({ detail: { xhr, target, requestConfig } }) => {
  const { verb, elt, triggeringEvent } = requestConfig;
  if (verb !== "post" || target !== main) return;
  const button = isMove(elt) ? triggeringEvent?.submitter : elt;
  const timer = setTimeout(() => warn("waiting"), ANSWER_PATIENCE_MS);
  pending.set(xhr, { form: isMove(elt) && identityOf(elt), button, timer });
  button?.setAttribute("aria-busy", "true");
  document.body.classList.add("waiting");
  xhr.addEventListener("loadend", () => xhr.status === 204 || finish(xhr));
});
document.addEventListener("refreshed", finishAnswered);

// A tap on a form that is still waiting is the same move again, unless the form counts taps.
document.addEventListener(
  "submit",
  (event) => {
    const request = [...pending.values()].find(({ form }) => form === identityOf(event.target));
    if (!request || event.target.dataset.mode === "repeat") return;
    request.again = event.submitter;
    event.preventDefault();
    event.stopPropagation();
  },
  true,
);
// Where the browser posts by itself, a second click would drop the answer to the first, with its cookies.
const sentAt = new WeakMap();
document.addEventListener(
  "submit",
  (event) => {
    if (!event.target.matches("[method=post]:not([hx-post])")) return;
    const isDoubled = performance.now() - sentAt.get(event.target) < DOUBLE_CLICK_MS;
    if (!isDoubled) return sentAt.set(event.target, performance.now());
    event.preventDefault();
    event.stopPropagation();
  },
  true,
);
document.addEventListener("keydown", (event) => event.key === "Enter" && event.repeat && event.preventDefault());

// On a live page a move is answered with nothing, because the stream brings the result.
function awaitPush(version) {
  if (page.version > version) return showPush(); // It came first, while the form still held what was typed.
  setTimeout(() => page.version > version || refresh(), PUSH_PATIENCE_MS);
}

const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1];

// Pushed HTML has no token, not even in a form that the browser posts by itself.
document.addEventListener("formdata", ({ target, formData }) => {
  const lacksOne = target.matches("[method=post]:not([hx-post])") && !formData.has("csrfmiddlewaretoken");
  if (lacksOne) formData.set("csrfmiddlewaretoken", csrfToken());
});

document.addEventListener("htmx:configRequest", ({ detail }) => {
  if (detail.verb === "post") detail.headers["X-CSRFToken"] = csrfToken();
  if (!isMove(detail.elt)) return;
  // The usual timeout would cut off a photo on a slow connection, or a backup that is being restored.
  const bytes = [...detail.formData.values()].reduce((sum, value) => sum + (value.size ?? 0), 0);
  detail.timeout = detail.elt.dataset.mode === "long" ? 0 : detail.timeout + Math.round(bytes / SLOWEST_BYTES_A_MS);
  detail.parameters.key = draftKeyOf(detail.elt) ?? key;
  if (page.isLive) detail.headers["X-Live"] = "true";
});

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.target !== main) return;
  const { xhr } = detail;
  const source = detail.requestConfig.elt;
  if (detail.isError) {
    const code = xhr.getResponseHeader("X-Refusal");
    finishAnswered();
    if (!code) return warn("broken");
    refuse(xhr.responseText, code, source.closest("form"));
    page.keepsSeen = false;
    return source === main || refresh(); // A refusal often means that this page was behind.
  }
  document.dispatchEvent(new Event("answered"));
  if (isMove(source)) {
    key = newKey();
    dismiss();
    forgetDraft(detail.requestConfig.parameters.key, source);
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
    if (detail.requestConfig.verb === "post") warn("offline");
    finishAnswered();
  });
}
// A page with no stream has no other way to learn that the server is back.
addEventListener("online", () => isShowing("offline") && !document.getElementById("offline") && dismiss());
