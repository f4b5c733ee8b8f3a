"""The builder with no account, whose address is the character."""

import re
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser import access
from tests.browser.conftest import LAN_NAME, PHONE
from tests.browser.steps import look, tap
from tests.browser.test_access import link
from tests.support import BRUTE, scores

pytestmark = [pytest.mark.slow, pytest.mark.lan]

ZOG = f"/build/?{urlencode({'name': 'Zog', 'family': 'goblin', 'face': 7, 'quirk': 'Mord', **scores(BRUTE)})}"


def carried(page):
    return dict(parse_qsl(urlsplit(page.url).query))


def test_the_address_follows_the_form_and_back_undoes_a_roll(new_page):
    page = new_page(PHONE)
    page.goto("/")
    look(page, "build-welcome")
    tap(page, "Créer un personnage", "link")
    name = page.get_by_label("Nom", exact=True)
    name.press_sequentially("Zoé & #1")
    tap(page, "Gobelin", "radio")
    tap(page, "Force +1")
    expect(page).to_have_url(re.compile(r"\?name=Zo%C3%A9\+%26\+%231&family=goblin&.*strength=2&"))
    expect(page.locator(".points dd")).to_have_text("10")
    expect(page).to_have_title(re.compile("^Zoé & #1 · "))
    typed = carried(page)

    tap(page, "Tout tirer au sort")
    expect(name).not_to_have_value("Zoé & #1")
    rolled = name.input_value()
    assert carried(page)["name"] == rolled
    page.go_back()
    expect(name).to_have_value("Zoé & #1")
    assert carried(page) == typed
    page.go_forward()
    expect(name).to_have_value(rolled)

    with page.expect_download() as printed:
        page.get_by_role("button", name="Imprimer", exact=True).click()
    assert dict(parse_qsl(urlsplit(printed.value.url).query))["name"] == rolled


def test_nothing_typed_is_lost_to_a_refusal_a_change_of_language_or_a_text_too_long(new_page):
    page = new_page(PHONE)
    page.goto(ZOG)
    description, story = page.get_by_label("Description"), "Né à Œuf.\n" * 400
    description.fill(story)
    tap(page, "Force +1")
    page.get_by_role("button", name="Imprimer", exact=True).click()
    expect(page.locator(".faults")).to_contain_text("1 point de trop")
    expect(page).to_have_url(re.compile(r"/build/\?name=Zog"))
    tap(page, "English")
    expect(page.locator("h1")).to_have_text("Recruitment form")
    expect(description).to_have_value(story)
    description.fill("💀" * 3000)
    expect(page.locator("#too-long")).to_be_visible()
    description.fill("")
    expect(page.locator("#too-long")).to_be_hidden()


def test_it_is_brought_along_from_the_same_browser_and_checked(gm_afield, new_page):
    gm, phone = gm_afield(), new_page(PHONE)
    phone.goto(ZOG)
    phone.get_by_label("Nom", exact=True).fill("Ana")
    expect(phone).to_have_url(re.compile("name=Ana"))
    phone.goto(link(gm, ".address"))
    look(phone, "build-join")
    tap(phone, "Retirer Zog de cette liste")
    expect(phone.locator(".made")).to_have_count(1)
    phone.get_by_label("Votre nom").fill("Camille")
    tap(phone, "Ana Amener")
    expect(phone.locator(".faults")).to_contain_text("s’appelle déjà Ana")
    look(phone, "build-returned")
    assert access.faults(phone) == []
    phone.get_by_label("Nom", exact=True).fill("Ana bis")
    tap(phone, "Enrôler")
    expect(phone.locator("#seat")).to_contain_text("Ana bis")


def test_a_copied_address_is_pasted_on_another_server_and_no_old_draft_covers_it(gm_afield, new_page, site):
    gm, phone = gm_afield(), new_page(PHONE)
    phone.goto(f"http://{LAN_NAME}:{site.port}{ZOG}")  # Plain HTTP, which has no clipboard.
    tap(phone, "Copier l’adresse")
    expect(phone.locator("#copied")).to_have_text("L’adresse est copiée.")
    look(phone, "build-copied")
    phone.goto(link(gm, ".address"))
    phone.get_by_label("Votre nom").fill("Camille")
    tap(phone, "Prendre place")
    tap(phone, "Créer mon personnage", "link")
    name = phone.get_by_label("Nom", exact=True)
    name.fill("Brouillon")
    phone.get_by_text("Amener un personnage créé ailleurs").click()
    phone.get_by_label("Adresse du personnage").press("ControlOrMeta+v")
    look(phone, "build-pasting")
    tap(phone, "Amener")
    expect(phone.locator(".stamp")).to_have_text("En règle")
    expect(name).to_have_value("Zog")
    look(phone, "build-in-order")
    tap(phone, "Une autre tête")
    expect(name).to_have_value("Zog")
