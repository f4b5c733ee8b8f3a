// Each draw gets its own address without the page being loaded again, so Back and reload find it.
import { refresh } from "./page.js";

document.addEventListener("htmx:afterRequest", ({ detail: { xhr, successful, requestConfig } }) => {
  if (successful && requestConfig.verb === "get" && xhr.responseURL !== location.href) history.pushState(null, "", xhr.responseURL);
});
addEventListener("popstate", refresh);
