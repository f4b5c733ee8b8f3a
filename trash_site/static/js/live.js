// Keeps a page live through htmx's SSE extension. Every message is the whole page, so opening a stream catches up.
import { page, protectTyping } from "./page.js";

const RETRY_MS = 1500;
const SILENCE_MS = 35000; // The server pings every 15 seconds.
const holder = document.getElementById("live");
const banner = document.getElementById("offline");
let timer;

function later(action, delay) {
  clearTimeout(timer);
  timer = setTimeout(action, delay);
}

function disconnect() {
  clearTimeout(timer);
  page.isLive = false;
  htmx.swap(holder, "", { swapStyle: "innerHTML" });
}

function connect() {
  disconnect();
  // A browser allows six connections to a host: hidden tabs give theirs up.
  if (document.hidden) return;
  holder.append(document.getElementById("stream").content.cloneNode(true));
  htmx.process(holder);
  later(lost, SILENCE_MS);
}

function lost() {
  disconnect();
  banner.textContent = banner.dataset.text;
  banner.hidden = false;
  later(connect, RETRY_MS);
}

holder.addEventListener("htmx:sseBeforeMessage", (event) => {
  const { type, data, lastEventId } = event.detail;
  later(lost, SILENCE_MS);
  if (type === "bye") {
    disconnect();
    location.reload(); // which says why
  }
  // A stream's first page is taken whatever its version, in case the server's clock was set back.
  if (type !== "page" || (page.isLive && Number(lastEventId) < page.version)) return event.preventDefault();
  Object.assign(page, { version: Number(lastEventId), isLive: true, lastPush: data });
  banner.hidden = true;
  protectTyping();
});
holder.addEventListener("htmx:sseError", lost);
addEventListener("offline", lost);
addEventListener("online", connect);
addEventListener("pagehide", disconnect);
addEventListener("pageshow", (event) => event.persisted && connect());
document.addEventListener("visibilitychange", connect);
connect();
