import re

import pytest
from playwright.sync_api import expect

from tests.browser.steps import post, tap


@pytest.fixture
def replay(gm_afield):
    page = gm_afield({"width": 1280, "height": 800})
    post(page, "moves/improvise", name="Garde", number=6, score=2)
    for number in range(1, 9):
        post(page, "moves/note", text=f"Note {number}")
    page.goto("/c/jeudi/sessions/1/replay/")
    return page


def test_every_press_counts_while_answers_lag_and_the_address_follows(replay):
    held = []
    replay.route("**/replay/?*", lambda route: held.append(route))
    with replay.expect_request("**/replay/?step=2"):
        replay.locator("#step").press("ArrowRight")
    # The answer to the first press lands between the later ones.
    replay.locator("#step").evaluate("slider => slider.stepUp(2)")
    replay.unroute("**/replay/?*")
    expect(replay.locator("#moment h2")).to_contain_text("2 / 11")
    for _press in range(3):
        replay.keyboard.press("ArrowRight")
    replay.get_by_role("button", name="Entrée suivante").dblclick()
    tap(replay, "Entrée précédente")
    expect(replay.locator("#moment")).to_contain_text("Note 5")
    expect(replay).to_have_url(re.compile(r"\?step=8$"))
    expect(replay.locator("#moment .entry")).to_be_in_viewport(ratio=1)
    expect(replay.locator("#fight li")).to_have_count(6)
