// Keeps parts of a page live. A stream sends every region when it opens, then only those that have changed.
// Where a proxy holds the stream back, the page polls: the same address, which then ends after one message.
import { page, showPush } from "./page.js";
import { tab, takeTurns } from "./tabs.js";

const RETRY_MS = 1500;
const SILENCE_MS = 35000; // The server pings every 15 seconds.
const FIRST_SILENCE_MS = 3000; // Its first ping comes after one.
const HELD_FOR_MS = 600000; // How long this tab's next pages take it that streams are held back.
const summons = document.getElementById("summons");
const banner = document.getElementById("offline");

// The marks are those of core/regions.py.
function applyPatch(regions, patch) {
  const pieces = patch.split(/<!--(region|gone) ([\w-]+)-->/);
  for (let at = 1; at < pieces.length; at += 3) {
    const [mark, name, html] = pieces.slice(at, at + 3);
    if (mark === "gone") regions.delete(name);
    else regions.set(name, html);
  }
}

function assemble(regions, name) {
  return regions.get(name).replace(/<!--slot ([\w-]+)-->/g, (_slot, child) => assemble(regions, child));
}

function follow(path, { onPage, bringsCalls = false, onDown = () => {}, onLost = () => {}, onBye = () => {} }) {
  const url = new URL(path, location);
  url.searchParams.set("release", document.body.dataset.release); // Another one answers "bye".
  let source, timer, regions;
  let isPolling = Date.now() - sessionStorage.getItem("held") < HELD_FOR_MS;

  function later(action, delay) {
    clearTimeout(timer);
    timer = setTimeout(action, delay);
  }

  function disconnect() {
    clearTimeout(timer);
    source?.close();
    onDown();
  }

  function lost() {
    disconnect();
    onLost();
    later(connect, RETRY_MS);
  }

  // `onMessage` gets a page's text, or nothing for a ping.
  function open(address, onMessage) {
    source?.close();
    source = new EventSource(address);
    source.addEventListener("error", lost);
    source.addEventListener("bye", () => {
      disconnect();
      onBye();
    });
    for (const type of ["ping", "page"]) {
      source.addEventListener(type, ({ data, lastEventId }) => {
        onMessage(type === "page" ? data : undefined);
        document.dispatchEvent(new Event("answered"));
        if (type === "ping") return;
        applyPatch(regions, data);
        onPage(regions, Number(lastEventId));
      });
    }
  }

  function stream() {
    let flows = false;
    const watch = () => (flows ? later(lost, SILENCE_MS) : later(fallBack, FIRST_SILENCE_MS));
    open(url, (patch) => {
      flows ||= patch === undefined;
      watch();
    });
    watch();
  }

  // The stream is to blame only if a poll does get through.
  function fallBack() {
    poll("", () => {
      isPolling = true;
      sessionStorage.setItem("held", Date.now());
    });
  }

  // `held` is the digest of the page that `regions` holds: see core/polling.py.
  function poll(held, onAnswer) {
    const address = new URL(url);
    address.searchParams.set("held", held);
    open(address, (patch) => {
      onAnswer?.();
      poll(patch?.match(/^<!--digest (\w+)-->/)[1] ?? held);
    });
    later(lost, SILENCE_MS);
  }

  const isWanted = () => !document.hidden || (bringsCalls && tab.isLastSeen);

  function connect() {
    disconnect();
    if (!isWanted()) return;
    regions = new Map();
    if (isPolling) poll("");
    else stream();
  }

  addEventListener("offline", lost);
  addEventListener("online", connect);
  addEventListener("pagehide", disconnect);
  addEventListener("pageshow", (event) => event.persisted && connect());
  document.addEventListener("visibilitychange", () => (document.hidden && isWanted()) || connect());
  document.addEventListener("tab-ranked", () => document.hidden && connect());
  connect();
}

function showSummons(regions) {
  if (!regions.has("summons")) return;
  const lines = Object.assign(document.createElement("div"), { innerHTML: regions.get("summons") });
  // `phone.js` notes what this tab has already shown.
  for (const line of lines.querySelectorAll("[data-shown]")) if (sessionStorage.getItem(`seen ${line.dataset.shown}`)) line.remove();
  Idiomorph.morph(summons, lines.innerHTML, { morphStyle: "innerHTML" });
  document.dispatchEvent(new Event("summoned"));
}

function showMain(regions, version) {
  page.lastPush = assemble(regions, "main");
  showSummons(regions);
  // A stream's first page is taken whatever its version, in case the server's clock was set back.
  if (page.isLive && version < page.version) return;
  Object.assign(page, { version, isLive: true });
  banner.hidden = true;
  showPush();
}

// Logging out or leaving the campaign ends the stream too, and a reload would cancel that form's own answer.
let isLeaving = false;
addEventListener("submit", (event) => (isLeaving = !event.defaultPrevented));

const isAPlayers = Boolean(document.getElementById("chime"));
if (isAPlayers) takeTurns();
if (banner) {
  follow(banner.dataset.stream, {
    bringsCalls: isAPlayers && !summons?.dataset.stream,
    onPage: showMain,
    onDown: () => (page.isLive = false),
    onLost: () => Object.assign(banner, { textContent: banner.dataset.text, hidden: false }),
    onBye: () => setTimeout(() => location.reload(), isLeaving ? SILENCE_MS : 0), // The new page says why.
  });
}
if (summons?.dataset.stream) {
  follow(summons.dataset.stream, { bringsCalls: true, onPage: showSummons, onBye: () => summons.replaceChildren() });
}
// A part of a page that is otherwise still. Its stream also fills the places that name a region.
for (const part of document.querySelectorAll("[data-follows]")) {
  const onPage = (regions) => {
    for (const place of [part, ...document.querySelectorAll("[data-region]")]) {
      htmx.swap(place, assemble(regions, place.dataset.region ?? "main"), { swapStyle: "morph:innerHTML" }, { contextElement: place });
    }
  };
  follow(part.dataset.follows, { onPage });
}
