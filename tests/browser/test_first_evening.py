"""A first-time GM, with one laptop, real dice and no internet, from an empty data folder to the next week."""

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import PHONE
from tests.browser.steps import bowls_are, kill, log_of, look, member, printed, roll, sign_up, tap

NAMES = ["Éloïse d'Œuf-Pourri", "Bob", "Cid", "Dot"]


def recruit_four(page):
    """All end with Force, Agilité and Endurance at 3, Savoir, Perception and Ruse at 2, then 2, 2 and 1."""
    tap(page, "Recruter un personnage", "link")
    for name, family in zip(NAMES, ["Gobelin", "Fée", "Diablotin", "Lutin"], strict=True):
        tap(page, family, "radio")
        page.get_by_label("Nom", exact=True).fill(name)
        for field, score in zip(page.locator(".stepper input").all(), "333222211", strict=True):
            field.fill(score)
        if name == NAMES[0]:
            expect(page.locator(".points dd")).to_have_text("1")
            tap(page, "Enrôler")
            expect(page.locator(".fault-box")).to_contain_text("Il reste 1 point à répartir")
        tap(page, "Baratin +1")
        page.get_by_label("Puis en créer un autre").set_checked(name != NAMES[-1])
        tap(page, "Enrôler")
    look(page, "1-office")


def ten_actions(page):
    expect(page.locator("#faces")).to_have_attribute("placeholder", "Vrais dés ×12")
    page.locator("#faces").press("Enter")  # Empty, it must not roll the app's dice.
    tap(page, "Force", "radio")
    tap(page, "Éloïse", "checkbox")
    page.locator("#faces").fill("6 1")
    tap(page, "Lancer")
    expect(page.get_by_role("alert").first).to_contain_text("Il faut 3 dés\xa0; vous en avez saisi 2")
    expect(page.locator("#faces")).to_have_value("6 1")
    roll(page, "6,1,4")
    bowls_are(page, 15, 1)

    # A mistyped face costs one tap and the face.
    for name, role in [("Ruse", "radio"), ("Facile", "radio"), ("Dot", "checkbox"), ("Bob", "checkbox")]:
        tap(page, name, role)
    page.locator("#description").fill("Crocheter")
    page.locator("#faces").fill("6621")
    tap(page, "Lancer")
    look(page, "1-dice")
    tap(page, "Corriger ou annuler")
    expect(page.locator("#faces")).to_have_value("6 6 2 1")
    expect(page.locator(".people .rank")).to_have_text(["", "2", "", "1"])
    page.locator("#faces").clear()
    for key, digit in zip('--é"', "6623", strict=True):  # The top row of a French keyboard, without Shift.
        page.locator("#faces").dispatch_event("keydown", {"key": key, "code": f"Digit{digit}"})
    expect(page.locator("#faces")).to_have_value("6623")
    roll(page, "6623")
    expect(page.locator(".entry-roll").first).to_contain_text("Crocheter")
    bowls_are(page, 15, 1)

    for faces, who in zip(["33", "45", "12", "66", "34", "55", "21", "64"], ["Bob", "Cid"] * 4, strict=True):
        roll(page, faces, "Savoir", "Facile", who)
    bowls_are(page, 14, 2)

    # A whole roll by mistake.
    roll(page, "11", "Savoir", "Facile", "Bob")
    bowls_are(page, 12, 4)
    tap(page, "Défaire")
    bowls_are(page, 14, 2)


def combat(page):
    tap(page, "Combat")
    page.locator("#npc-number").fill("2")
    tap(page, "Les créer et combattre")
    expect(page.locator("#forecast")).to_contain_text("Garde 1")
    expect(page.locator("#npc-faces")).to_have_attribute("placeholder", "PNJ ×4")
    look(page, "1-round")
    tap(page, "Éloïse", "checkbox")
    for _round in range(2):
        page.locator("#faces").press_sequentially("333\n")
        expect(page.locator("#npc-faces")).to_be_focused()
        page.keyboard.type("5556\n")  # A margin of 12, for which 3 points are suggested.
        tap(page, "Valider")
        tap(page.locator(".result"), "Pourri −3")
    expect(page.locator(".losers button").first).to_be_disabled()
    look(page, "1-damage")
    tap(page.locator(".result"), "Confirmer le décès")
    expect(page.get_by_text("Compter un joueur de moins").filter(visible=True)).to_have_count(0)
    member(page, "Éloïse").get_by_label("Cause").fill("Une oie")
    look(page, "1-death")
    tap(page, "Enregistrer le décès")
    tap(page, "Terminer le combat")
    expect(page.locator("#forecast")).not_to_contain_text("Garde")


def two_deaths_and_a_refusal(page):
    tap(page, "Contacter les Royaumes")
    look(page, "1-granted")
    tap(page, "Créer le suivant", "link")
    tap(page, "Tout tirer au sort")
    page.get_by_label("Nom", exact=True).fill("Źdźbło")
    tap(page, "Enrôler")
    expect(member(page, "Źdźbło").locator(".track-social b")).to_have_text("1")
    kill(page, "Bob", "Un piège")
    tap(page, "Contacter les Royaumes")
    tap(page, "Refuser")
    expect(page.get_by_role("radio", name="16 Moyenne")).to_be_visible()
    look(page, "1-refused")


@pytest.mark.slow
def test_a_first_evening_and_the_week_after(new_page, site):
    page, asked = new_page({"width": 1280, "height": 800}), []
    page.on("request", lambda request: asked.append(request.url))
    sign_up(page)
    recruit_four(page)
    tap(page, "Imprimer")
    look(page, "1-print")
    sheets = printed(page.get_by_role("link", name="A4").first)
    for name, sheet in zip(NAMES, sheets, strict=True):
        assert name in sheet
    tap(page, "Fermer")
    tap(page, "L’envoyer en mission", "link")
    page.get_by_label("Titre").fill("Le fromage")
    tap(page, "Partir en mission")

    ten_actions(page)
    combat(page)
    two_deaths_and_a_refusal(page)
    tap(page, "Note")
    page.locator("#note-text").fill("Devant la cave.")
    tap(page, "Ajouter au journal")
    tap(page, "Mission")
    tap(page, "Lever la séance")
    assert [url for url in asked if not url.startswith(site.url)] == []

    page.close()
    site.stop()
    site.start()
    page = new_page({"width": 1280, "height": 800})
    page.goto("/")
    page.locator("[name=username]").fill("MJ")
    page.locator("[name=password]").fill("un long secret")
    tap(page, "Se connecter")
    tap(page, "Jeudi", "link")
    tap(page, "Retour à la table", "link")
    for fact in [
        "Éloïse d'Œuf-Pourri et Bob",
        "Źdźbło",
        "refusent de remplacer Bob",
        "Devant la cave",
        "14 dans le Pot",
    ]:
        expect(page.locator(".recap")).to_contain_text(fact)
    look(page, "1-recap")
    tap(page, "Reprendre en l’état")
    roll(page, "11", "Savoir", "Facile", "Cid")
    bowls_are(page, 12, 4)
    tap(page, "Journal", "link")
    page.locator("#id_q").fill("oie")
    tap(page, "Rechercher")
    expect(page.locator(".entry")).to_contain_text(["Éloïse d'Œuf-Pourri meurt"])

    rolls = [entry for entry in log_of(site) if entry["kind"] == "roll"]
    assert len(rolls) == 14
    assert [number for number, roll in enumerate(rolls, 1) if roll["undone"]] == [11]
    assert [number for number, roll in enumerate(rolls, 1) if "npcs" in roll] == [12, 13]
    assert all(roll["typed"] for roll in rolls)


def test_the_builder_works_without_javascript(new_page):
    page = new_page(PHONE, java_script_enabled=False)
    sign_up(page)
    tap(page, "Recruter un personnage", "link")
    tap(page, "Tout tirer au sort")
    page.get_by_label("Nom", exact=True).fill("Zog")
    page.get_by_label("Nom", exact=True).press("Enter")
    expect(page.locator(".line-up")).to_contain_text("Zog")
