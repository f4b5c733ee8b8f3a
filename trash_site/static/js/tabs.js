// A browser allows six connections to a host, so hidden tabs give theirs up. But a player must hear a call from
// another window: of their tabs, the one that was seen last keeps listening.
const others = new BroadcastChannel("tabs");
let seenAt = Math.random(); // Until it is seen, any order will do.

export const tab = { isLastSeen: false };

function become(isLastSeen) {
  if (tab.isLastSeen === isLastSeen) return;
  tab.isLastSeen = isLastSeen;
  document.dispatchEvent(new Event("tab-ranked"));
}

function claim() {
  become(true);
  others.postMessage(seenAt);
}

function see() {
  seenAt = Date.now();
  claim();
}

export function takeTurns() {
  let isOpen = true;
  others.onmessage = ({ data }) => isOpen && (data > seenAt ? become(false) : data < seenAt && claim());
  document.addEventListener("visibilitychange", () => isOpen && see());
  addEventListener("pageshow", () => (isOpen = true));
  addEventListener("pagehide", () => {
    isOpen = false;
    others.postMessage(0); // Every other tab claims its place.
  });
  if (document.hidden) claim();
  else see();
}
