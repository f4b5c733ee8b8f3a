"""The room's screen, which nobody can scroll."""

import io
import json

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser import stages
from tests.browser.steps import look, post, tap

SIZES = [(1280, 720), (1920, 1080), (1024, 768)]
READY = """async () => {
    await Promise.all([document.fonts.ready, ...[...document.images].map((image) => image.decode())]);
    for (const _frame of [1, 2]) await new Promise(requestAnimationFrame);
}"""
# Each line of text, die and picture is inside its box, each box is on the screen, and no two boxes overlap.
FAULTS = """() => {
    const faults = [];
    const box = (one) => one.getBoundingClientRect();
    const holds = (outer, inner, slack) => Math.max(outer.left - inner.left, inner.right - outer.right,
        outer.top - inner.top, inner.bottom - outer.bottom) <= slack;
    const screen = new DOMRect(0, 0, innerWidth, innerHeight);
    const boxes = [...document.querySelectorAll(".fit, .exhibit > img")];
    const name = (one) => one.id || one.className || one.localName;
    for (const [at, one] of boxes.entries()) {
        if (!holds(screen, box(one), 1) || box(one).height < 20) faults.push(`${name(one)} is off the screen`);
        for (const other of boxes.slice(0, at)) {
            const [a, b] = [box(one), box(other)];
            const shared = Math.min(a.right - b.left, b.right - a.left, a.bottom - b.top, b.bottom - a.top);
            if (shared > 1) faults.push(`${name(one)} covers ${name(other)}`);
        }
    }
    const frameOf = (one) => one.closest(".fit") ? box(one.closest(".fit")) : screen;
    for (const one of document.querySelectorAll("#screen :is(.die, .emblem, .qr, .clock-face)")) {
        if (one.checkVisibility() && !holds(frameOf(one), box(one), 2)) faults.push(`${one.classList} is cut`);
    }
    const texts = document.createTreeWalker(document.getElementById("screen"), NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
        const { currentNode: text } = texts, range = new Range();
        if (!text.data.trim() || text.parentElement.closest(".unseen, .die")) continue;
        range.selectNode(text);
        // A font's own box is taller than its letters.
        const isCut = (line) => !holds(frameOf(text.parentElement), line, line.height / 4);
        if ([...range.getClientRects()].some(isCut)) faults.push(`“${text.data.trim().slice(0, 30)}” is cut`);
    }
    const page = document.documentElement;
    if (page.scrollHeight > innerHeight || page.scrollWidth > innerWidth) faults.push("it scrolls");
    return faults;
}"""
SMALLEST_SCALE = """Math.min(...[...document.querySelectorAll(".fit > *")].map((one) => Number(one.style.scale)))"""


@pytest.mark.slow
def test_the_screen_never_overflows_or_cuts_and_ordinary_play_stays_legible(site, new_page):
    made = site.run("shell", "--no-imports", "-c", "from tests.browser.stages import set_all; set_all()")
    screen, faults = new_page(), []
    for name, path in json.loads(made.stdout).items():
        screen.goto(path)
        for width, height in SIZES:
            screen.set_viewport_size({"width": width, "height": height})
            screen.evaluate(READY)
            look(screen, f"screen-{name}-{width}")
            found = screen.evaluate(FAULTS)
            if name in stages.ORDINARY and (scale := screen.evaluate(SMALLEST_SCALE)) < 0.5:
                found.append(f"shrunk to {scale}")
            faults += [f"{name} at {width}: {fault}" for fault in found]
    assert "\n".join(faults) == ""


@pytest.mark.slow
def test_a_television_is_paired_follows_the_game_and_is_shut_out(gm_afield, new_page):
    gm, television = gm_afield(), new_page({"width": 1280, "height": 720})
    gm.goto("/c/jeudi/people/")
    tap(gm, "Associer un écran")
    look(gm, "screen-code")
    television.goto("/tv")
    television.keyboard.type(gm.locator("#screen-code").inner_text())
    look(television, "screen-pairing")
    television.keyboard.press("Enter")
    expect(television.locator("#company > li")).to_have_count(4)
    expect(gm.locator("#screen-code")).to_have_count(0)

    post(gm, "moves/show-passage", text=stages.prose(2000))
    tap(gm, "Afficher l’invitation à l’écran")
    expect(television.locator("#invitation .address")).to_have_text(gm.locator(".share .address").first.inner_text())
    assert television.evaluate(FAULTS) == []

    gm.on("dialog", lambda dialog: dialog.accept())
    tap(gm, "Renouveler le lien de l’écran")
    expect(television.locator("#screen")).to_have_count(0)


@pytest.mark.slow
def test_the_overlay_leaves_the_middle_of_the_video_clear(gm_afield, new_page):
    gm, overlay = gm_afield(), new_page({"width": 1280, "height": 720})
    gm.goto("/c/jeudi/people/")
    overlay.goto(gm.locator("#overlay-link").get_attribute("href"))
    post(gm, "moves/move-dice", to_pot=-1)
    expect(overlay.locator("#pot-squad")).to_have_text("15")
    look(overlay, "screen-overlay")
    with Image.open(io.BytesIO(overlay.screenshot(omit_background=True))) as seen:
        assert seen.crop((300, 100, 1280, 560)).getchannel("A").getextrema() == (0, 0)
