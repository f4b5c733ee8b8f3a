"""The search and the bar, by keyboard and on a phone."""

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import PHONE
from tests.browser.steps import look, post, tap

pytestmark = pytest.mark.slow


def test_the_slash_key_searches_over_the_table_and_the_arrows_reach_a_hit(gm_afield):
    page = gm_afield()
    post(page, "moves/note", text="Le cœur de Zoé")
    page.keyboard.type("/ZOE coeur")  # Z alone would undo the note.
    expect(page.locator("#quick-search mark")).to_have_text(["cœur", "Zoé"])
    look(page, "search-over-the-table")
    page.keyboard.press("Escape")
    expect(page.locator("#quick-search")).to_be_hidden()

    page.keyboard.press("/")
    page.keyboard.type("bob")
    expect(page.locator("#found-sheets")).to_contain_text("Bob")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("Bob")


def test_on_a_phone_the_bar_is_one_line_and_back_returns_to_the_results(gm_afield):
    page = gm_afield(PHONE)
    assert len({link.bounding_box()["y"] for link in page.locator(".top nav a").all()}) == 1
    page.locator(".to-search").click()
    page.get_by_role("searchbox").fill("bob")
    tap(page.locator("#found-sheets"), "Bob", "link")
    expect(page.get_by_role("heading", level=1)).to_have_text("Bob")
    page.go_back()
    expect(page.locator("#found-sheets mark")).to_have_text("Bob")
