"""What every page owes: WCAG 2.2 AA by axe, in both themes, no sideways scroll even with large text, no control
under a bar, and no label cut in the middle of a word."""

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
# Each control is brought into view as the Tab key would, and must not then be under a bar.
COVERED = """(box) => {
    const isABar = (one) => ["sticky", "fixed"].includes(getComputedStyle(one).position) && !one.matches("[popover]");
    const bars = [...document.querySelectorAll("body *")].filter(isABar), { scrollX, scrollY } = window;
    const found = [...box.querySelectorAll("a, button, input, select, summary")].find((one) => {
        if (!one.checkVisibility() || one.matches(".skip")) return false;
        one.scrollIntoView({ block: "nearest" });
        const { x, y, width, height } = one.getClientRects()[0];
        const above = document.elementFromPoint(x + width / 2, y + height / 2);
        return bars.some((bar) => bar.contains(above) && !bar.contains(one));
    });
    scrollTo(scrollX, scrollY);
    return found?.outerHTML.slice(0, 200);
}"""
# Pages let any word break, for users' long names. One of ordinary length must find room.
BROKEN_WORD = """(box) => {
    const texts = document.createTreeWalker(box, NodeFilter.SHOW_TEXT), range = new Range();
    while (texts.nextNode()) {
        const { currentNode: text } = texts;
        if (!text.parentElement.closest("button, .button, .choice, nav, summary")) continue;
        for (const { 0: word, index } of text.data.matchAll(/\\p{L}+/gu)) {
            range.setStart(text, index);
            range.setEnd(text, index + word.length);
            const lines = new Set([...range.getClientRects()].map((part) => Math.round(part.top)));
            if (word.length < 14 && lines.size > 1 && !text.parentElement.closest(".unseen")) return word;
        }
    }
}"""


def faults(page, selector=None):
    """Of the page, or of one part of it."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    found, box = [], page.locator(selector or "html")
    for scheme, rules in (("light", COLOURS), ("dark", WCAG)):
        page.emulate_media(color_scheme=scheme)
        found += page.evaluate(RUN, [selector, rules])
    if box.evaluate(OVERFLOW) > 0:
        found.append("scrolls sideways")
    if too_wide := box.evaluate(WITH_LARGE_TEXT):
        found.append(f"scrolls sideways with large text: {too_wide}")
    if control := box.evaluate(COVERED):
        found.append(f"a bar covers {control}")
    if word := box.evaluate(BROKEN_WORD):
        found.append(f"“{word}” is cut in two")
    return [f"{page.url} {selector or ''} {fault}" for fault in found]


def listen(page):
    """Returns a way to get what a screen reader has been told since it was last asked."""
    page.evaluate(
        """window.heard = [];
        new MutationObserver((changes) => heard.push(...changes.map((change) => change.target.textContent)))
            .observe(document.getElementById("announcer"), { childList: true })"""
    )
    return lambda: page.evaluate("heard.splice(0)")
