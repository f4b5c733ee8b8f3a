// A document as a page for the browser to print. It imports nothing, since a command also writes it into a file.
const root = document.documentElement;
const pile = document.querySelector(".pile");
const DENSEST = 4;

// The steps of `_make_room` in characters/printing.py.
function makeRoom(sheet) {
  const overflows = () => sheet.querySelector(".particulars").offsetHeight > sheet.querySelector("aside").offsetHeight;
  const spare = (name) => sheet.querySelector(`template[data-${name}]`)?.content;
  for (let density = 0; density < DENSEST && overflows(); density++) {
    sheet.classList.replace(`density-${density}`, `density-${density + 1}`);
  }
  const description = sheet.querySelector(".description");
  if (overflows() && spare("on-one-line")) description.replaceChildren(spare("on-one-line"));
  if (overflows() && spare("overleaf")) {
    const [notice, page] = spare("overleaf").children;
    description.replaceWith(notice);
    page.querySelector(".description").replaceWith(description);
    sheet.after(page);
  }
}

// A transform leaves the layout as it will be printed.
function fitScreen() {
  const scale = Math.min(1, root.clientWidth / pile.offsetWidth);
  pile.style.setProperty("--scale", scale);
  pile.style.setProperty("--saved", `${(scale - 1) * pile.offsetHeight}px`);
}

async function prepare() {
  root.style.setProperty("--gm-only", JSON.stringify(document.body.dataset.gmOnly));
  pile.getBoundingClientRect(); // Laying out is what asks for the fonts.
  await document.fonts.ready;
  for (const particulars of document.querySelectorAll(".particulars")) makeRoom(particulars.parentElement);
  fitScreen();
  await Promise.allSettled([...document.images].map((image) => image.decode()));
  fitScreen();
  addEventListener("resize", fitScreen);
  root.classList.add("is-ready");
}

const ready = prepare();
document.getElementById("print").addEventListener("click", () => ready.finally(() => print()));
