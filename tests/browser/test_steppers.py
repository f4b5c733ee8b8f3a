from playwright.sync_api import expect

from tests.browser.steps import tap


def test_plus_never_lowers_a_score_that_is_above_a_new_maximum(gm_afield):
    page = gm_afield()
    page.goto("/c/jeudi/characters/1/edit/")
    strength = page.locator("[name=strength]")
    strength.evaluate("(input) => Object.assign(input, { value: 6, max: 4 })")
    tap(page, "Force +1")
    expect(strength).to_have_value("6")
    tap(page, "Force −1")
    expect(strength).to_have_value("5")
