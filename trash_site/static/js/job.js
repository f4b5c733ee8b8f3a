// A long job's page: opens the result when it is ready, and says when the server does not answer.
function openOnce() {
  const result = document.getElementById("job-result");
  if (!result || history.state?.isOpened) return;
  history.replaceState({ isOpened: true }, ""); // Or Back, from the PDF, would lead to it again.
  result.click();
}

for (const failure of ["htmx:sendError", "htmx:timeout", "htmx:responseError"]) {
  document.addEventListener(failure, () => document.getElementById("job-offline")?.removeAttribute("hidden"));
}
document.addEventListener("refreshed", openOnce);
openOnce();
