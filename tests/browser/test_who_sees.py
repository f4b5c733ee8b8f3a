"""Pages that are already open follow a change in who may see them."""

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import PHONE
from tests.browser.steps import post, tap

pytestmark = pytest.mark.slow


def test_a_preview_follows_its_tabs_links_and_leaves_the_other_tab_alone(gm_afield):
    gm = gm_afield()
    post(gm, "moves/note", text="Chut", secret="on")
    preview = gm.context.new_page()
    preview.goto("/c/jeudi/people/")
    for link in ("Voir comme un joueur", "Butin", "Journal"):
        tap(preview, link, "link")
    expect(preview.locator("main")).to_contain_text("Fromage")
    expect(preview.locator("main")).not_to_contain_text("Chut")
    tap(gm, "Journal", "link")
    expect(gm.locator("main")).to_contain_text("Chut")
    for link in ("Revenir à la vue du MJ", "Journal"):
        tap(preview, link, "link")
    expect(preview.locator("main")).to_contain_text("Chut")


def test_a_removed_player_is_told_on_the_open_page(gm_afield, new_page):
    gm, phone = gm_afield(), new_page(PHONE)
    gm.goto("/c/jeudi/people/")
    invitation = gm.locator(".address").first.inner_text()
    phone.goto(invitation)
    phone.get_by_label("Votre nom").fill("Zoé")
    tap(phone, "Prendre place")
    tap(gm, "Retirer")
    tap(gm, "Retirer la place")
    expect(phone.get_by_role("heading", level=1)).to_have_text("Le MJ vous a retiré votre place")
    assert phone.goto(invitation).status == 404


def test_a_new_password_closes_the_table_left_open_in_the_middle_of_an_action(gm_afield, new_page):
    left_open, laptop = gm_afield(), new_page()
    laptop.goto("/accounts/login/?next=/accounts/me/")
    laptop.locator("[name=username]").fill("mj")
    laptop.locator("[name=password]").fill("un long secret")
    tap(laptop, "Se connecter")
    post(laptop, "moves/throw", characteristic="strength", threshold=10)
    post(laptop, "moves/note", text="Avant", secret="on")
    expect(left_open.locator("#recent")).to_contain_text("Avant")
    expect(left_open.locator("#settle-button")).to_be_visible()
    laptop.locator("[name=old_password]").fill("un long secret")
    for field in ("new_password1", "new_password2"):
        laptop.locator(f"[name={field}]").fill("un autre secret")
    laptop.keyboard.press("Enter")
    laptop.wait_for_url("**changed")
    post(laptop, "moves/note", text="Après", secret="on")
    left_open.wait_for_url("**/accounts/login/**")
    expect(left_open.locator("body")).not_to_contain_text("Après")
