import io

import pypdf
from playwright.sync_api import expect

from tests.browser.conftest import PHONE
from tests.browser.steps import log_of, member, sign_up, tap


def test_from_an_empty_data_folder_to_a_logged_death_and_replacement(new_page, site):
    page = new_page(PHONE)
    sign_up(page)

    tap(page, "Recruter un personnage", "link")
    tap(page, "Gobelin", "radio")
    page.get_by_label("Nom", exact=True).fill("Éloïse d'Œuf-Pourri")
    for characteristic, points in {"Force": 4, "Agilité": 4, "Endurance": 2}.items():
        for _point in range(points):
            tap(page, f"{characteristic} +1")
    expect(page.locator(".points dd")).to_have_text("1")
    expect(page.locator("#score-physique")).to_have_text("4")
    tap(page, "Enrôler")
    expect(page.locator(".fault-box")).to_contain_text("Il reste 1 point à répartir")
    tap(page, "Endurance +1")
    tap(page, "Puis en créer un autre", "checkbox")
    tap(page, "Enrôler")

    page.get_by_label("Joueur").fill("Place 2")
    tap(page, "Tout tirer au sort")
    expect(page.locator(".points dd")).to_have_text("0")
    expect(page.get_by_label("Joueur")).to_have_value("Place 2")
    second = page.get_by_label("Nom", exact=True).input_value()
    page.get_by_label("Puis en créer un autre").uncheck()
    tap(page, "Enrôler")

    tap(page, "Imprimer")
    printed = page.request.get(page.get_by_role("link", name="A4").first.get_attribute("href")).body()
    sheets = [sheet.extract_text() for sheet in pypdf.PdfReader(io.BytesIO(printed)).pages]
    assert ("Éloïse d'Œuf-Pourri" in sheets[0], second in sheets[1], len(sheets)) == (True, True, 2)
    tap(page, "Fermer")

    tap(page, "L’envoyer en mission", "link")
    page.get_by_label("Titre").fill("Le fromage")
    tap(page, "Partir en mission")
    tap(page, "Force", "radio")
    tap(page, "Éloïse", "checkbox")
    page.locator("#faces").fill("6 1 4")
    tap(page, "Lancer")
    expect(page.get_by_role("alert")).to_contain_text("5 dés à lancer, mais vous en avez saisi 3")
    expect(page.locator("#faces")).to_have_value("6 1 4")
    page.locator("#faces").fill("6,1,4,2,2")
    tap(page, "Lancer")
    expect(page.locator("#verdict")).to_contain_text("15 contre 8")
    tap(page, "Valider")
    expect(page.locator("#pot-squad")).to_have_text("5")
    expect(page.locator(".cemetery .die")).to_have_count(3)

    for _point in range(5):
        tap(member(page, "Éloïse"), "Santé Physique −1")
    tap(page, "Confirmer le décès")
    member(page, "Éloïse").get_by_label("Cause").fill("Une oie")
    tap(page, "Enregistrer le décès")
    tap(page, "Contacter les Royaumes")
    tap(page, "Créer le suivant", "link")
    tap(page, "Tout tirer au sort")
    page.get_by_label("Nom", exact=True).fill("Źdźbło")
    tap(page, "Enrôler")
    expect(member(page, "Źdźbło").locator(".track-social b")).to_have_text("1")
    expect(page.get_by_role("radio", name="8 Moyenne")).to_be_checked()

    tap(page, "Tout lire", "link")
    for sentence in ["fait un jet en Force", "meurt. Cause", "ils doivent l’accorder", "arrive pour remplacer Éloïse"]:
        expect(page.locator(".log")).to_contain_text(sentence)
    arrival = log_of(site)[-1]
    assert (arrival["kind"], arrival["name"], arrival["replaces"]) == ("reinforcement", "Źdźbło", "Éloïse d'Œuf-Pourri")


def test_the_builder_works_without_javascript(new_page):
    page = new_page(PHONE, java_script_enabled=False)
    sign_up(page)
    tap(page, "Recruter un personnage", "link")
    tap(page, "Tout tirer au sort")
    page.get_by_label("Nom", exact=True).fill("Zog")
    page.get_by_label("Nom", exact=True).press("Enter")
    expect(page.locator(".cards")).to_contain_text("Zog")
