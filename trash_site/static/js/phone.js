// A player's page: brings what is new into sight, and zooms a picture.
const all = (selector) => [...document.querySelectorAll(selector)];
const nameOf = (element) => element.dataset.news ?? element.closest(".action, .exhibit").id;
const NEWS = "#told > *, #pending, #verdict";

function noteSeen() {
  for (const shown of all("#told [data-shown]")) sessionStorage.setItem(`seen ${shown.dataset.shown}`, "yes");
}

let known = all(NEWS).map(nameOf);
let wasPaused = all("#pause-card").length > 0;
noteSeen();

document.addEventListener("refreshed", () => {
  const isPaused = all("#pause-card").length > 0;
  if (isPaused && !wasPaused) for (const drawer of all(".drawer:popover-open")) drawer.hidePopover(); // They would cover it.
  wasPaused = isPaused;

  const fresh = all(NEWS).filter((element) => !known.includes(nameOf(element)));
  known = all(NEWS).map(nameOf);
  const field = document.activeElement;
  const isTyping = field.matches("input:not([type=radio], [type=checkbox])") && field.value;
  // Of a long text, the beginning.
  const tall = fresh.at(-1)?.offsetHeight > 0.75 * innerHeight;
  if (!isTyping) fresh.at(-1)?.scrollIntoView({ block: tall ? "start" : "nearest" });
  noteSeen();
});

// `x` and `y`, from 0 to 1, are the point of the picture that stays in the middle.
function centre(loupe, x, y) {
  loupe.scrollTo(x * loupe.scrollWidth - loupe.clientWidth / 2, y * loupe.scrollHeight - loupe.clientHeight / 2);
}

document.addEventListener("change", ({ target }) => {
  if (target.closest(".zooms")) centre(target.closest(".drawer").querySelector(".loupe"), 0.5, 0.5);
});

// A tap on the picture goes to the next zoom, around that spot.
document.addEventListener("click", ({ target, offsetX, offsetY }) => {
  if (!target.matches(".loupe img")) return;
  const spot = [offsetX / target.clientWidth, offsetY / target.clientHeight];
  const zooms = [...target.closest(".drawer").querySelectorAll(".zooms input")];
  zooms[(zooms.findIndex((zoom) => zoom.checked) + 1) % zooms.length].checked = true;
  centre(target.parentElement, ...spot);
});
