// A prepared roll in the scene's text fills the form for the next roll.
const byId = (id) => document.getElementById(id);

function fill({ characteristic, difficulty, threshold, description }) {
  const { elements } = byId("draw");
  elements.characteristic.value = characteristic;
  if (difficulty) elements.difficulty.value = difficulty;
  elements.threshold.value = threshold;
  elements.description.value = description;
  elements.threshold.dispatchEvent(new Event("input", { bubbles: true })); // for the odds
  byId("throw").focus({ preventScroll: true });
  byId("draw").scrollIntoView({ block: "nearest" });
}

document.addEventListener("click", ({ target }) => {
  const cue = target.closest("button.cue-roll");
  if (cue) fill(cue.dataset);
});

// During a fight the roll is a link to the page for a plain action, and names itself in the address.
document.addEventListener("DOMContentLoaded", () => {
  const cue = byId(location.hash.slice(1));
  if (!cue?.matches("button.cue-roll:enabled")) return;
  history.replaceState(null, "", location.pathname + location.search);
  fill(cue.dataset);
});

// On a phone the next scene starts at its top. On a laptop it is a new element, which scrolls by itself.
let shown = document.querySelector(".scene-page")?.id;
document.addEventListener("refreshed", () => {
  const page = document.querySelector(".scene-page");
  if (page && shown && page.id !== shown && page.getBoundingClientRect().top < 0) page.scrollIntoView();
  shown = page?.id;
});
