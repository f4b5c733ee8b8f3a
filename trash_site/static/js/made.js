// The last characters that this browser made with no account, each kept as the query string of its address.
import { attempt } from "./forms.js";

const STORE = "made characters";
const MOST = 6;

const nameIn = (query) => new URLSearchParams(query).get("name")?.trim();
const read = () => attempt(() => JSON.parse(localStorage.getItem(STORE)).filter(nameIn)) ?? [];
const write = (queries) => attempt(() => localStorage.setItem(STORE, JSON.stringify(queries.slice(0, MOST))));

// In place of its `earlier` version, and of any namesake.
export function remember(query, earlier) {
  if (nameIn(query)) write([query, ...read().filter((one) => one !== earlier && nameIn(one) !== nameIn(query))]);
}

function card(section, query) {
  const values = new URLSearchParams(query);
  const item = section.querySelector("template").content.firstElementChild.cloneNode(true);
  const [opener, forgetter] = item.children;
  // On the GM's form, the posting that was asked for stays.
  const to = new URLSearchParams(location.search).get("to");
  opener.setAttribute(opener.dataset.opens, `?${to ? `${new URLSearchParams({ to })}&` : ""}${query}`);
  const drawing = `${values.get("family")}-${values.get("face")}`;
  const isDrawn = values.has("family") && /^[a-z]+-\d{1,6}$/.test(drawing);
  opener.querySelector("img").src = section.dataset.faces.replace("stranger", isDrawn ? drawing : "stranger");
  opener.querySelector("[data-name]").textContent = nameIn(query);
  forgetter.title = forgetter.ariaLabel = forgetter.dataset.forgets.replace("#", () => nameIn(query));
  forgetter.addEventListener("click", () => {
    write(read().filter((one) => nameIn(one) !== nameIn(query)));
    show();
    (section.querySelector("[data-opens]") ?? document.getElementById("main")).focus({ preventScroll: true });
  });
  return item;
}

function show() {
  const section = document.getElementById("made-here");
  if (!section) return;
  const others = read().filter((query) => nameIn(query) !== nameIn(location.search));
  section.querySelector("ul").replaceChildren(...others.map((query) => card(section, query)));
  section.hidden = !others.length;
}

show();
addEventListener("pageshow", (event) => event.persisted && show());
