"""A player's notebook and a character's career, in the middle of play."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser import access
from tests.browser.conftest import PHONE
from tests.browser.steps import post, tap

pytestmark = pytest.mark.slow


@pytest.fixture
def table(gm_afield, new_page):
    gm, ana = gm_afield(), new_page(PHONE)
    gm.goto("/c/jeudi/people/")
    ana.goto(urlsplit(gm.locator(".address").first.inner_text()).path)
    ana.get_by_label("Votre nom").fill("Camille")
    tap(ana, "Prendre place")
    return gm, ana


def test_a_notebook_is_a_tap_away_and_two_tabs_lose_nothing(table):
    gm, ana = table
    ana.locator("#dock").get_by_role("link", name="Carnet").click()
    expect(ana.get_by_role("textbox", name="Mon carnet")).to_be_focused()
    ana.context.set_offline(True)
    ana.keyboard.type("Le majordome ment.")
    expect(ana.locator(".saving")).to_have_attribute("data-state", "offline")
    ana.context.set_offline(False)
    expect(ana.locator(".saving")).to_have_attribute("data-state", "saved")

    tab = ana.context.new_page()
    tab.goto(ana.url)
    tab.locator("#notebook-text").fill("Le majordome ment.\nLa cuisinière aussi.")
    ana.locator("#notebook-text").fill("Dettes : 3 Griffes.\nLe majordome ment.")
    tab.get_by_role("link", name="Retour à la table").click()
    tap(ana, "Partager avec les joueurs")
    expect(ana.locator("#readers")).to_contain_text("Le MJ et les autres joueurs")
    expect(ana.locator(".saving")).to_have_attribute("data-state", "saved")
    gm.get_by_role("link", name="Carnets des joueurs").click()
    expect(gm.locator("#notebook-1")).to_contain_text("Dettes : 3 Griffes. Le majordome ment. La cuisinière aussi.")


def test_a_phone_that_lost_its_seat_keeps_its_words(table):
    gm, ana = table
    ana.goto("/c/jeudi/notebooks/")
    post(gm, "people/seats/1/renew")
    ana.locator("#notebook-text").fill("Trop tard")
    expect(ana.locator(".saving")).to_contain_text("demandez au MJ le lien")


def test_a_career_follows_a_roll_and_its_undo_on_an_open_sheet(table):
    gm, ana = table
    ana.goto("/c/jeudi/characters/1/")
    career = ana.locator("#career")
    career.scroll_into_view_if_needed()
    expect(career).to_contain_text("0 jet")
    post(gm, "moves/throw", participants=1, characteristic="strength", threshold=5, faces="666")
    gm.goto("/c/jeudi/table/")
    tap(gm, "Valider")
    expect(career).to_contain_text("1 chance sur 216 de faire aussi bien")
    assert access.faults(ana) == []
    post(gm, "moves/undo", entry=career.locator(".feat a").get_attribute("href").split("/")[-2])
    expect(career).to_contain_text("0 jet")
