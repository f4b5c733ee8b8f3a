// A control that has just come under the finger ignores the tap, which was meant for what was there before.
// One that stayed in its place obeys, however quick the taps, unless it is marked `data-once`.
import { identityOf } from "./forms.js";

const REACTION_MS = 400;
const DOUBLE_TAP_MS = 700;
const AIM_PX = 12;
const CONTROLS = "button, a, summary, [type=radio], [type=checkbox]";

let pointer = JSON.parse(sessionStorage.getItem("pointer"));
let press = null;
let lastTap = null;
// What could be tapped just before each recent change. Before this page, nothing of it could.
let before = [{ at: performance.now(), pointer, controls: [] }];

function meaningOf(control) {
  const { form } = control;
  const whose = form && form.dataset.mode !== "next" ? identityOf(form) : "";
  const attributes = ["id", "name", "value", "href", "popovertarget", "aria-label"];
  return JSON.stringify([whose, attributes.map((name) => control.getAttribute(name)), control.textContent.trim()]);
}

function remember() {
  const controls = [];
  for (const control of (document.querySelector(".drawer:popover-open") ?? document).querySelectorAll(CONTROLS)) {
    const box = control.getBoundingClientRect();
    if (box.width && box.bottom > 0 && box.top < innerHeight) controls.push({ box, meaning: meaningOf(control) });
  }
  const at = performance.now();
  before = [...before.filter((one) => one.at > (press?.at ?? at) - REACTION_MS), { at, pointer, controls }];
}
document.addEventListener("refreshing", remember);
document.addEventListener("beforetoggle", remember, true);

// A finger's tap counts from a little outside a control.
const holds = ({ left, right, top, bottom }, { x, y }) => Math.max(left - x, x - right, top - y, y - bottom) < AIM_PX;

function isNewUnder(tap, control) {
  const meaning = meaningOf(control);
  const wasThere = ({ controls }) => controls.some((one) => one.meaning === meaning && holds(one.box, tap));
  return !before.filter(({ at }) => at > tap.at - REACTION_MS).every(wasThere);
}

function isDoubled(tap, control) {
  const [earlier, meaning] = [lastTap, meaningOf(control)];
  lastTap = { at: tap.at, meaning };
  return "once" in control.dataset && earlier?.meaning === meaning && tap.at - earlier.at < DOUBLE_TAP_MS;
}

// A mouse that has travelled since a change was aimed at what is there now.
addEventListener("pointermove", ({ pointerType, x, y }) => {
  if (pointerType !== "mouse") return;
  pointer = { x, y };
  before = before.filter((one) => one.pointer && Math.hypot(one.pointer.x - x, one.pointer.y - y) < AIM_PX);
});
addEventListener("pagehide", () => sessionStorage.setItem("pointer", JSON.stringify(pointer)));

addEventListener("pointerdown", ({ x, y }) => (press = { x, y, at: performance.now() }), true);
// The keyboard and screen readers name their control: their clicks come with no press.
for (const type of ["keydown", "pointercancel"]) addEventListener(type, () => (press = null), true);
addEventListener(
  "click",
  (event) => {
    const control = event.target.closest(CONTROLS);
    if (press && control && (isNewUnder(press, control) || isDoubled(press, control))) {
      event.preventDefault();
      event.stopPropagation();
    }
    press = null;
  },
  true,
);
