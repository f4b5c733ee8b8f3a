"""Allowing phones and replacing a password, on a computer whose only network leads to the test's phone."""

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser import access
from tests.browser.conftest import CHROMIUM
from tests.browser.steps import sign_up, tap
from tests.devices import COMPUTER, computer_and_phone
from tests.hosting.visitor import Visitor


@pytest.mark.slow
def test_a_gm_lets_a_phone_in_then_replaces_a_forgotten_password(install):
    with computer_and_phone() as (computer, phone), computer, sync_playwright() as playwright:
        site, browser = install().start(), playwright.chromium.launch(executable_path=CHROMIUM)
        page = browser.new_page(viewport={"width": 320, "height": 640}, locale="fr-FR", base_url=site.url)
        sign_up(page)
        page.goto("/")
        tap(page, "Cet ordinateur", "link")
        tap(page, "Autoriser les téléphones")
        expect(page.locator("#phones")).to_contain_text("Le pare-feu")
        assert access.faults(page, "#reach") == []
        with phone:
            Visitor(page.locator("#reach .address").inner_text()).ask("/")
        expect(page.locator("#phones")).to_contain_text("Un téléphone est passé")
        page.once("dialog", lambda dialog: dialog.accept())
        tap(page, "Ne plus autoriser les téléphones")
        expect(page.locator("#reach")).not_to_contain_text(COMPUTER)
        expect(page.get_by_role("button", name="Autoriser les téléphones", exact=True)).to_be_focused()

        tap(page, "Se déconnecter")
        tap(page, "Nom ou mot de passe oublié", "link")
        tap(page, "Choisir un nouveau mot de passe")
        page.goto(f"file://{page.locator('#link-file').inner_text()}")
        expect(page.get_by_role("radio", name="mj Jeudi")).to_be_checked()
        assert access.faults(page) == []
        for field in page.locator("[type=password]").all():
            field.fill("un autre secret")
        tap(page, "Changer mon mot de passe")
        expect(page.get_by_role("heading", name="mj")).to_be_visible()
    assert "Traceback" not in site.log
