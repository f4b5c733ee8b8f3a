// The address follows the choices, so that a reload, a bookmark or Back finds the same rehearsal.
document.addEventListener("htmx:afterSettle", () => {
  const choices = [...new FormData(document.getElementById("rehearsal"))].filter(([, value]) => value);
  history.replaceState(null, "", `?${new URLSearchParams(choices)}`);
});

document.addEventListener("click", ({ target }) => target.id === "print" && print());
