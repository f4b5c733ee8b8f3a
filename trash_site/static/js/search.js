// The search's results come as it is typed: on its own page, or in the drawer that the / key opens.
import { dismiss, isShowing, warn } from "./alert.js";

const field = document.getElementById("words");
const drawer = document.getElementById("quick-search");

document.addEventListener("htmx:afterSettle", ({ target }) => {
  if (target.id !== "found") return;
  if (isShowing("offline")) dismiss();
  const said = [...target.querySelectorAll("[data-says]")].map((one) => one.textContent.trim());
  document.getElementById("announcer").textContent = said.join(", ");
  if (drawer) return;
  // So that Back, from a hit, comes to these results.
  const address = new URL(location);
  for (const name of ["shelf", "from"]) address.searchParams.delete(name);
  address.searchParams.set("q", field.value);
  history.replaceState(null, "", address);
});

// The results of the last search must not pass for those of this one.
for (const [failure, kind] of [["sendError", "offline"], ["timeout", "offline"], ["responseError", "broken"]]) {
  field.addEventListener(`htmx:${failure}`, () => {
    document.getElementById("found").replaceChildren();
    warn(kind);
  });
}

// Where the bar's link looks like a field, it opens one, and the GM does not leave the table.
document.querySelector(".to-search").addEventListener("click", (event) => {
  const isPlain = !(event.ctrlKey || event.metaKey || event.shiftKey);
  if (!drawer || !isPlain || !event.currentTarget.querySelector("kbd").offsetWidth) return;
  event.preventDefault();
  drawer.showPopover();
});
// The last search is still there, and typing replaces it.
drawer?.addEventListener("beforetoggle", ({ newState }) => {
  if (newState !== "open" || !field.value) return;
  field.setSelectionRange(0, field.value.length);
  htmx.trigger(field, "input"); // Play has gone on since.
});
// A hit may be on this very page.
drawer?.addEventListener("click", ({ target }) => target.closest("a") && drawer.hidePopover());

// The arrows go from the field through the hits. Escape would only empty the field.
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && event.target === field) drawer?.hidePopover();
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  const stops = [field, ...document.querySelectorAll("#found a")];
  const next = stops.includes(event.target) && stops[stops.indexOf(event.target) + step];
  if (!next) return;
  event.preventDefault();
  next.focus();
});
