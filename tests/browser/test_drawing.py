import pytest
from playwright.sync_api import expect

from tests.browser.steps import tap
from tests.browser.test_access import NARROW


@pytest.mark.slow
def test_cards_are_kept_and_redrawn_in_place_and_back_undoes_a_tap(gm_afield):
    gm = gm_afield(NARROW)
    gm.goto("/c/jeudi/missions/draw/?seed=0&place=abbey&reward=fork")
    place, reward, keep = gm.locator("#card-place h3"), gm.locator("#card-reward h3"), gm.locator("#keep-place")
    keep.press("Space")
    expect(keep).to_have_attribute("aria-pressed", "true")
    expect(keep).to_be_focused()

    gm.locator("#redraw-all").press("Enter")
    expect(reward).not_to_have_text("Fourchette du Destin")
    expect(place).to_have_text("L’abbaye de Sainte-Quiche")

    gm.go_back()
    expect(reward).to_have_text("Fourchette du Destin")
    gm.reload()
    expect(keep).to_have_attribute("aria-pressed", "true")

    tap(gm, "En faire un brouillon")
    gm.wait_for_url("**/scenario/*")
    expect(gm.locator("h1")).to_have_text("Saisie à l’abbaye de Sainte-Quiche")
