// The builder with no account: the page's address follows the form, since it is all that keeps the character.
import { attempt } from "./forms.js";
import { remember } from "./made.js";

// Safari refuses more than 100 changes of address in 30 seconds.
const PAUSE_MS = 350;
const byId = (id) => document.getElementById(id);
const form = byId("builder");
const plainTitle = `${form.querySelector("h1").textContent} · T.R.A.S.H`;
let timer = null;
let isBehind = false;
// What this page last remembered, for the next edit to replace. A character that was only opened is not replaced.
let edited = null;
let shown = location.search;

// As characters/address.py writes it.
function query() {
  const isCarried = ([name, value]) => value !== "" && !["csrfmiddlewaretoken", "key"].includes(name);
  const values = [...new FormData(form)].filter(isCarried).filter((pair) => pair.join() !== "griffes,0");
  const rank = ([name]) => (name === "name" ? 0 : form.elements[name].type === "textarea" ? 2 + (name === "description") : 1);
  return String(new URLSearchParams(values.sort((one, other) => rank(one) - rank(other))));
}

const addressOf = (carried) => new URL(`${form.getAttribute("action")}?${carried}`, location.href).href;

// Returns the query string, unless it is too long for an address.
function display() {
  const carried = query();
  const fits = carried.length <= Number(form.dataset.longest);
  const name = form.elements.name.value.trim();
  document.title = name ? `${name} · ${plainTitle}` : plainTitle; // which names a bookmark
  byId("too-long").hidden = fits;
  byId("copy-address").disabled = !fits;
  byId("own-address").value = fits ? addressOf(carried) : "";
  return fits ? carried : null;
}

function follow(method = "replaceState") {
  isBehind = false;
  const carried = display();
  if (carried === null) return;
  attempt(() => history[method](null, "", addressOf(carried)));
  shown = location.search;
  remember(carried, edited);
  if (form.elements.name.value.trim()) edited = carried;
}

function catchUp() {
  timer = isBehind ? setTimeout(catchUp, PAUSE_MS) : null;
  if (isBehind) follow();
}

form.addEventListener("input", () => {
  isBehind = true;
  byId("copied").textContent = "";
  if (timer === null) catchUp();
});
// Before anything that reads the address, or leaves it.
for (const type of ["blur", "submit", "pagehide", "htmx:beforeSend"]) {
  addEventListener(type, ({ target }) => isBehind && target.id !== "tally" && follow(), true);
}

// Each roll is a step of its own, so Back gives back what it replaced.
document.addEventListener("refreshed", () => follow(addressOf(query()) === location.href ? "replaceState" : "pushState"));
addEventListener("popstate", () => {
  if (location.search === shown) return; // Only the part after the # changed.
  isBehind = false;
  location.reload();
});

form.addEventListener("submit", (event) => {
  if (event.submitter?.name) edited = null; // It is printed: the next roll is another character.
  else event.preventDefault(); // Enter has nothing to save.
});

form.addEventListener("click", ({ target }) => {
  if (target.id === "own-address") target.select();
  if (target.id !== "copy-address") return;
  follow();
  edited = null;
  byId("own-address").select();
  // Plain HTTP has no clipboard, but the old command works there.
  const isCopied = document.execCommand("copy");
  byId("copied").textContent = byId("copied").dataset[isCopied ? "done" : "failed"];
  target.focus();
  if (!isCopied) byId("own-address").select();
});

// After a change of language Django comes back to a short address only, so this page stays and reloads.
document.addEventListener("submit", async (event) => {
  if (event.submitter?.name !== "language") return;
  event.preventDefault();
  const body = new FormData(event.target, event.submitter);
  await fetch(event.target.action, { method: "POST", body, redirect: "manual" });
  location.reload();
});

// A sheet that cannot be printed yet shows this form at the sheet's address.
if (location.pathname !== form.getAttribute("action")) follow();
else if (display() !== null && !form.querySelector(".faults")) remember(query());
