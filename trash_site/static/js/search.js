// The search's results come as it is typed: on its own page, or in the drawer that the / key opens.
const field = document.getElementById("words");
const drawer = document.getElementById("quick-search");

document.addEventListener("htmx:afterSettle", ({ target }) => {
  if (target.id !== "found") return;
  const said = [...target.querySelectorAll("[data-says]")].map((one) => one.textContent.trim());
  document.getElementById("announcer").textContent = said.join(", ");
  if (drawer) return;
  // So that Back, from a hit, comes to these results.
  const address = new URL(location);
  for (const name of ["shelf", "from"]) address.searchParams.delete(name);
  address.searchParams.set("q", field.value);
  history.replaceState(null, "", address);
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
