"""What every page owes: WCAG 2.2 AA by axe, in both themes, and no sideways scroll, even with large text."""

from axe_playwright_python.sync_playwright import Axe

WCAG = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
COLOURS = ["color-contrast", "link-in-text-block"]  # all that a theme can change
RUN = """async ([selector, runOnly]) => (await axe.run(selector ?? document,
    { runOnly, resultTypes: ["violations"], preload: false })) // Preloading an @import would break our CSP.
    .violations.map((one) => `${one.id}: ${one.nodes[0].html.slice(0, 200)} ${one.nodes[0].failureSummary}`)"""
OVERFLOW = "(box) => box.scrollWidth - box.clientWidth"
# Names the first elements that stick out, with text at one and a half times its size.
WITH_LARGE_TEXT = """(box) => {
    document.documentElement.style.fontSize = "150%";
    const sticksOut = (one) => one.getBoundingClientRect().right > box.getBoundingClientRect().right + 1;
    const names = [...box.querySelectorAll("*")].filter(sticksOut).map((one) => `${one.localName}.${one.className}`);
    const found = box.scrollWidth > box.clientWidth && names.slice(0, 4).join(" ") + "…";
    document.documentElement.style.fontSize = "";
    return found;
}"""


def faults(page, selector=None):
    """Of the page, or of one part of it."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    found = []
    for scheme, rules in (("light", COLOURS), ("dark", WCAG)):
        page.emulate_media(color_scheme=scheme)
        found += page.evaluate(RUN, [selector, rules])
    if page.locator(selector or "html").evaluate(OVERFLOW) > 0:
        found.append("scrolls sideways")
    if too_wide := page.locator(selector or "html").evaluate(WITH_LARGE_TEXT):
        found.append(f"scrolls sideways with large text: {too_wide}")
    return [f"{page.url} {selector or ''} {fault}" for fault in found]


def listen(page):
    """Returns a way to get what a screen reader has been told since it was last asked."""
    page.evaluate(
        """window.heard = [];
        new MutationObserver((changes) => heard.push(...changes.map((change) => change.target.textContent)))
            .observe(document.getElementById("announcer"), { childList: true })"""
    )
    return lambda: page.evaluate("heard.splice(0)")
