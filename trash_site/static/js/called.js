// Tells a player who is looking elsewhere that the table waits for them: a chime, a vibration and the tab's title.
const box = document.getElementById("chime");
const title = document.title;
let audio;

function chime() {
  if (!box.checked || !window.AudioContext) return;
  audio ??= new AudioContext();
  const asked = Date.now();
  // A browser stays silent until the first tap, by when the chime would mean nothing.
  audio.resume().then(() => Date.now() - asked < 1000 && [659, 880].forEach(strike));
}

function strike(frequency, rank) {
  const start = audio.currentTime + 0.16 * rank;
  const [tone, volume] = [new OscillatorNode(audio, { frequency, type: "triangle" }), new GainNode(audio)];
  volume.gain.setValueAtTime(0.3, start).exponentialRampToValueAtTime(0.001, start + 0.6);
  tone.connect(volume).connect(audio.destination);
  tone.start(start);
  tone.stop(start + 0.6);
}

// `data-called` names what is asked, so that it rings once, whichever pages this tab goes through meanwhile.
function check() {
  const call = document.querySelector("[data-called]")?.dataset.called ?? "";
  document.title = call ? `${box.dataset.title} · ${title}` : title;
  if (call && call !== sessionStorage.getItem("called")) {
    chime();
    if (navigator.userActivation?.hasBeenActive ?? true) navigator.vibrate?.([200, 100, 200]);
  }
  sessionStorage.setItem("called", call);
}

for (const update of ["refreshed", "summoned"]) document.addEventListener(update, check);
if (document.querySelector("[data-called]")) check();

// Safari plays later only if a tap has woken the sound.
document.addEventListener("click", () => box.checked && window.AudioContext && (audio ??= new AudioContext()).resume());

const readChoice = () => (box.checked = !localStorage.getItem("muted"));
readChoice();
addEventListener("storage", readChoice);
box.addEventListener("change", () => {
  localStorage.setItem("muted", box.checked ? "" : "yes");
  chime();
});
