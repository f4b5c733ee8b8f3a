"""From the invitation to rolled dice, with a character that the GM offers."""

from urllib.parse import urljoin, urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.access import faults
from tests.browser.conftest import PHONE
from tests.browser.steps import log_of, post, sign_up, tap, taps_at_most
from tests.marks import slow


def invited(gm, new_page, viewport=PHONE):
    gm.goto("/c/jeudi/people/")
    phone = new_page(viewport)
    phone.goto(urlsplit(gm.locator(".address").first.inner_text()).path)
    gm.goto("/c/jeudi/table/")
    return phone


@pytest.mark.parametrize("when", [slow("in the Realms"), "a member on a mission", slow("late, from the reserve")])
def test_a_stranger_rolls_dice_in_four_taps(new_page, site, when):
    gm, is_late = new_page(), when == "late, from the reserve"
    sign_up(gm)
    post(gm, "moves/roll-squad", number=2, offer=when == "a member on a mission")
    if when != "a member on a mission":
        post(gm, "moves/roll-reserve", number=2, offer=True)
    if when != "in the Realms":
        post(gm, "moves/start-mission")
    phone = invited(gm, new_page)
    with taps_at_most(phone, 3):  # The fourth is left for the GM, who lets a late player in.
        phone.get_by_label("Votre nom").fill("Zoé")
        tap(phone, "Jouer")
        if is_late:
            with taps_at_most(gm, 1):
                tap(gm.locator(".urgent"), "Faire entrer")
        elif when == "in the Realms":
            post(gm, "moves/start-mission")
        post(gm, "moves/throw", characteristic="physique", difficulty="easy", call=True)
        tap(phone, "J’y vais")
        tap(gm, "Distribuer")
        tap(phone, "Lancer")
    expect(phone.get_by_role("button", name="Lancer")).to_have_count(0)
    assert log_of(site)[-1]["kind"] == "throw"


@pytest.mark.slow
def test_the_offers_are_accessible_and_enter_picks_nobody(new_page):
    gm = new_page()
    sign_up(gm)
    post(gm, "moves/roll-squad", number=3, offer=True)
    phone = invited(gm, new_page, {"width": 320, "height": 640})
    found = faults(phone)
    phone.get_by_label("Votre nom").fill("Zoé")
    phone.keyboard.press("Enter")
    expect(phone.locator("#offers .candidate")).to_have_count(3)
    found += faults(phone)
    gm.set_viewport_size({"width": 320, "height": 640})
    for page in ("", "new/", "new-npc/", "1/", "1/edit/"):
        gm.goto(f"/c/jeudi/characters/{page}")
        found += faults(gm)
    assert found == []


@pytest.mark.slow
def test_the_builder_saves_the_face_that_it_shows(new_page):
    page = new_page(PHONE)
    sign_up(page)
    page.goto("/c/jeudi/characters/new/")
    tap(page, "Tout tirer au sort")
    tap(page, "Yokai", "radio")
    face = page.locator(".mirror img:visible")
    first = face.get_attribute("src")
    tap(page, "Une autre tête")
    expect(face).not_to_have_attribute("src", first)
    second = face.get_attribute("src")
    assert "yokai" in second
    page.get_by_label("Nom", exact=True).fill("Zog")
    page.goto("/c/jeudi/characters/new/")  # The draft brings the face back.
    expect(face).to_have_js_property("src", urljoin(page.url, second))
    tap(page, "Enrôler")
    page.goto("/c/jeudi/characters/1/")
    expect(page.locator(".sheet-head img")).to_have_attribute("src", second)
    tap(page, "Une autre tête")
    expect(page.locator(".sheet-head img")).not_to_have_attribute("src", second)
