"""The GM's table on a small laptop."""

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import PHONE
from tests.browser.steps import look, member, post, tap, taps_at_most
from tests.marks import slow

SMALL_LAPTOP = {"width": 1366, "height": 768}
CONTROLS = """[...document.querySelectorAll("a[href], button, input, select, textarea, summary")]
    .filter((one) => one.checkVisibility({ visibilityProperty: true }) && !one.matches(".skip, #scene *")).length"""
# Those that lie partly outside the window, or under something else.
OUT_OF_SIGHT = """(all) => all.filter((one) => {
    const { left, right, top, bottom } = one.getBoundingClientRect();
    const isAt = (y) => one.contains(document.elementFromPoint((left + right) / 2, y));
    return !(isAt(top + 2) && isAt(bottom - 2));
}).map((one) => one.outerHTML.slice(0, 80))"""


def write_scene(page, text):
    page.goto("/c/jeudi/")
    mission = page.get_by_role("link", name="1. Fromage").get_attribute("href").split("/")[-2]
    post(page, "moves/add-scene", mission=mission, title="Le mur", text=text)
    page.goto("/c/jeudi/table/")
    tap(page, "Première scène")


def in_sight(page, selector, count):
    expect(page.locator(selector)).to_have_count(count)
    assert page.locator(selector).evaluate_all(OUT_OF_SIGHT) == []


def test_the_table_shows_sixty_controls_at_most_and_its_panels_open_beside_the_dice(gm_afield, new_page):
    page = gm_afield(SMALL_LAPTOP)
    page.goto("/c/jeudi/people/")
    phone = new_page()
    phone.goto(page.locator(".address", has_text="/join/").first.inner_text())
    phone.locator("[name=name]").fill("Léa")
    phone.locator("[name=name]").press("Enter")
    write_scene(page, "> Un mur.")
    tap(page, "Pas maintenant")
    for button in page.locator(".gauge button[value='-1']").all():  # A full gauge has no +.
        button.press("Enter")
    expect(page.locator(".gauge button[value='1']:enabled")).to_have_count(8)
    assert 50 < page.evaluate(CONTROLS) <= 60

    dice = page.locator("#table-dice").bounding_box()
    for opener in (page.locator("#tools"), "Combat"), (member(page, "Ana"), "Ana"), (page, "À certains"):
        tap(*opener)
        assert page.locator(".drawer:popover-open").bounding_box()["x"] >= dice["x"] + dice["width"]
        tap(page, "Fermer")


def test_a_fight_of_six_against_six_needs_no_scrolling(gm_afield):
    page = gm_afield(SMALL_LAPTOP)
    write_scene(page, "> Un mur.\n\n" + "Il est haut.\n\n" * 40)
    tap(page, "Sur les écrans")
    for spare in page.locator("#join button").evaluate_all("(all) => all.map((one) => one.value)"):
        post(page, "moves/join", character=spare, recount=1)
    post(page, "moves/improvise", name="Garde de la sainte abbaye", number=6, score=4)
    page.locator("#npc-faces").fill("6" * 24)
    tap(page, "Lancer")
    in_sight(page, ".gauge b", 18)
    in_sight(page, ".hands .thrown", 12)
    in_sight(page, "#total, #against, #verdict, #settle-button", 4)
    look(page, "six-against-six")
    tap(page, "Valider")
    in_sight(page, ".gauge b", 18)
    in_sight(page, ".last-dice .dice, .result > .heading, #suggested-damage, #throw", 5)
    in_sight(page, ".losers .danger", 6)


@pytest.mark.parametrize("viewport", [SMALL_LAPTOP, slow(PHONE)], ids=["laptop", "phone"])
def test_a_prepared_roll_takes_three_taps_and_is_ticked_even_during_a_fight(gm_afield, viewport):
    page = gm_afield(viewport)
    write_scene(page, "[[Creuser : Force 5]] ou [[Mentir : Baratin, Suicidaire]]")
    with taps_at_most(page, 3):
        tap(page, "Creuser")
        expect(page.locator("#odds-dice")).to_have_text("chances avec 12 dés")
        tap(page, "Lancer")
        tap(page, "Valider")
        expect(page.locator(".cue-roll .made")).to_have_count(1)
    expect(page.locator("#log .entry").first).to_contain_text("contre 5.")

    post(page, "moves/improvise", name="Oie", number=1, score=1)
    tap(page, "Mentir", "link")
    expect(page.locator("#description")).to_have_value("Mentir")
    tap(page, "Lancer")
    expect(page.locator(".action h2").first).to_have_text("Baratin · Suicidaire")
