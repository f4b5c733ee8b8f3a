// The room's screen cannot be scrolled, so the one child of each `.fit` box is made as large as fits in it.
// `data-fit` is the most that it may be enlarged.
const SMALLEST = 0.02;
// Below this scale, it is better to break a long word than to go on shrinking.
const WHOLE_WORDS_DOWN_TO = 0.55;
const STEPS = 9;

function fit(box) {
  const content = box.firstElementChild;
  const { clientWidth: width, clientHeight: height } = box;
  if (!width || !height) return;

  // Offsets, unlike scroll sizes, ignore dice that are tumbling in.
  function fitsAt(scale) {
    Object.assign(content.style, { width: `${width / scale}px`, minHeight: `${height / scale}px`, scale });
    return content.offsetWidth <= width / scale + 1 && content.offsetHeight <= height / scale + 1;
  }

  let [low, high] = [WHOLE_WORDS_DOWN_TO, Number(box.dataset.fit ?? 1)];
  content.style.overflowWrap = "normal";
  if (fitsAt(high)) return;
  if (!fitsAt(low)) {
    content.style.overflowWrap = "anywhere";
    low = SMALLEST;
  }
  for (let step = 0; step < STEPS; step++) {
    const middle = (low + high) / 2;
    if (fitsAt(middle)) low = middle;
    else high = middle;
  }
  fitsAt(low);
}

const fitAll = () => document.querySelectorAll(".fit").forEach(fit);

document.addEventListener("refreshed", fitAll);
document.fonts.addEventListener("loadingdone", fitAll);
new ResizeObserver(fitAll).observe(document.getElementById("main"));
