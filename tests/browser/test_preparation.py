import re

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import PHONE
from tests.browser.steps import member, post, tap


@pytest.mark.slow
def test_from_the_end_of_one_mission_to_the_ambush_of_the_next(gm_afield):
    page = gm_afield(PHONE)
    post(page, "moves/end-mission", outcome="success")
    page.goto("/c/jeudi/")
    tap(page, "Récompenser l’escouade")
    page.locator("#award-griffes").fill("20")
    tap(page, "Accorder")
    tap(page, "Écrire")
    page.locator("#text-campaign-1").fill("**Secret**")
    tap(page, "Enregistrer")
    expect(page.locator(".gm-notes strong")).to_have_text("Secret")

    tap(page, "Règles maison", "link")
    page.locator("#id_strength").fill("Muscle")
    expect(page.locator("#example-limits")).to_contain_text("Muscle")
    tap(page, "Vérifier")
    tap(page, "Appliquer")
    tap(page, "Armurerie", "link")
    page.locator("#search").fill("echelle")
    expect(page.locator("#stock > li")).to_have_count(1)
    tap(page, "Acheter")
    tap(page, "Acheter (4)")
    expect(page.locator(".drawer:popover-open")).to_contain_text("Charge 4/4 · Griffes 16")

    page.goto("/c/jeudi/")
    tap(page, "Préparer une mission")
    page.locator("#mission-title").fill("Le pont")
    tap(page, "Ouvrir le scénario")
    tap(page, "En préparer une")
    tap(page, "Ajouter nos six créatures maison")
    for _rat in range(2):
        tap(page, "Rat de cave +1")
    page.locator("#encounter-name").fill("Péage")
    tap(page.locator("#plan"), "Enregistrer")
    tap(page, "La lancer depuis la table", "link")
    tap(page, "Le pont")
    expect(page.locator(".recap")).to_contain_text("Fromage")
    expect(page.get_by_role("radio", name="Muscle")).to_be_visible()
    tap(page, "Combat")
    tap(page, "Péage")
    expect(member(page, "Rat de cave")).to_have_count(2)
    tap(page, re.compile("^Combat$"))
    tap(page, "Paladin +1")
    tap(page, "Les envoyer au combat")
    expect(page.locator("#pot-npcs")).to_have_text("12")
