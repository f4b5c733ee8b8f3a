"""Five strangers on narrow phones and a television, on plain HTTP, from the first seat to the wipe-out."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import LAN_NAME, PHONE
from tests.browser.steps import bowls_are, kill, look, member, printed, sign_up, tap

TELEVISION = {"width": 1920, "height": 1080}


class Convention:
    def __init__(self, new_page, site):
        self.gm = new_page()
        self.device = lambda size=PHONE: new_page(size, base_url=f"http://{LAN_NAME}:{site.port}")
        sign_up(self.gm)
        tap(self.gm, "Joueurs", "link")
        self.invitation, self.phones = self.path(".address"), {}
        self.television = self.device(TELEVISION)
        self.television.goto(self.path("#screen-link"))
        tap(self.gm, "Table", "link")

    def path(self, selector):
        return urlsplit(self.gm.locator(selector).first.inner_text()).path

    def arrive(self, player, character):
        phone = self.phones[player] = self.device()
        phone.goto(self.invitation)
        phone.get_by_label("Votre nom").fill(player)
        tap(phone, "Prendre place")
        make_character(phone, "Créer mon personnage", character)
        return phone


def make_character(phone, button, name):
    """A goblin with Force 4."""
    tap(phone, button, "link")
    tap(phone, "Gobelin", "radio")
    phone.get_by_label("Nom", exact=True).fill(name)
    for field, score in zip(phone.locator(".stepper input").all(), "422222222", strict=True):
        field.fill(score)
    tap(phone, "Enrôler")


def a_late_arrival(table):
    phone = table.arrive("Place 5", "Eve Presque-Fini")
    expect(phone.locator("#seat")).to_contain_text("attend le feu vert du MJ")
    expect(table.gm.locator("#stage")).to_contain_text("Place 5 attend d’entrer en jeu")
    look(phone, "2-late-phone")
    look(table.gm, "2-late")
    tap(table.gm, "Faire entrer")
    bowls_are(phone, 20, 0)
    expect(table.gm.get_by_role("radio", name="20 Moyenne")).to_be_checked()


def a_dead_battery(table):
    gm, phones = table.gm, table.phones
    tap(phones["Place 2"], "Bob", "link")  # Reading their sheet.
    tap(gm, "Force", "radio")
    tap(gm, "Appeler les joueurs")
    expect(phones["Place 2"].locator("#summons")).to_contain_text("demande des volontaires")
    look(phones["Place 2"], "2-summons")
    tap(phones["Place 2"], "demande des volontaires", "link")
    for phone in phones.values():
        tap(phone, "J’y vais")
    tap(gm, "Distribuer les dés")

    phones["Place 3"].context.close()
    tap(member(gm, "Cid"), "Dégâts, mort ou absence")
    tap(gm, "Rendre la place", "link")
    look(gm, "2-battery")
    phones["Place 3"] = table.device()
    phones["Place 3"].goto(table.path("#returning .address"))
    tap(phones["Place 3"], "Reprendre ma place")
    tap(gm, "Retour à la table", "link")

    for phone in phones.values():
        phone.get_by_label("Vrais dés").fill("3451")
        tap(phone, "Lancer 4 dés")
    expect(phones["Place 5"].get_by_role("button", name="Crise de hargne")).to_be_in_viewport(ratio=1)
    look(phones["Place 5"], "2-powers")
    tap(phones["Place 5"], "Crise de hargne")
    expect(table.television.locator("#total")).to_have_text("68")
    expect(table.television.locator(".action")).to_be_in_viewport(ratio=1)
    look(table.television, "2-tv-action")
    tap(gm, "Valider")
    bowls_are(table.television, 15, 5)


def three_deaths_and_tetro(table):
    gm, phone = table.gm, table.phones["Place 4"]
    for dead, successor in [("Dot", "Dot II"), ("Dot II", "Dot III"), ("Dot III", "Dot IV")]:
        kill(gm, dead, "Une oie")
        make_character(phone, "Créer mon prochain personnage", successor)
        tap(gm, "Contacter les Royaumes")
        if dead == "Dot II":
            tap(gm, "Refuser")
            expect(table.television.locator(".news .stamp")).to_have_text("Refusé")
            expect(phone.locator("#seat")).to_contain_text("peut redemander")
            look(phone, "2-refused")
            look(table.television, "2-tv-refused")
            tap(phone, "Jouer à Têtrô", "link")
            tap(phone, "En route")
            phone.locator(".human").first.click()
            expect(phone.locator("#tetro")).to_have_attribute("data-moves", "1")
            tap(gm, "Contacter les Royaumes")
        if dead != "Dot":
            tap(gm, "Accorder")
        tap(gm.locator(".requisition"), successor)
        if dead == "Dot II":
            expect(phone.locator("#summons")).to_contain_text("Dot III est en jeu")
            look(phone, "2-tetro")
            tap(phone, "retournez à la table", "link")
        expect(phone.locator("#seat .title")).to_have_text(successor)


def a_dry_pot_and_a_wipe_out(table):
    gm, television = table.gm, table.television
    tap(gm, "Combat")
    tap(gm, "Les créer et combattre")
    gm.locator("#characteristic").select_option("strength")
    gm.locator("#faces").fill("12" * 7 + "1")
    tap(gm, "Lancer")
    expect(television.locator("#side2")).to_be_visible()
    expect(television.locator(".action")).to_be_in_viewport(ratio=1)
    look(television, "2-tv-combat")
    tap(gm, "Valider")
    for page in (gm, television, table.phones["Place 1"]):
        expect(page.locator("#stage")).to_contain_text("Le Pot est vide")
    look(gm, "2-dry")
    tap(gm, "L’action échoue")
    for name in ("Ana", "Bob", "Cid", "Dot IV", "Eve"):
        kill(gm, name)
    tap(gm, "Confirmer l’hécatombe")
    for page in (television, *table.phones.values()):
        expect(page.locator(".news .stamp")).to_have_text("Hécatombe")
    look(television, "2-tv-end")
    look(table.phones["Place 1"], "2-end")


@pytest.mark.slow
@pytest.mark.lan
def test_a_convention_evening(new_page, site):
    table = Convention(new_page, site)
    for number, name in enumerate(["Ana Mal-Lunée", "Bob Lanterne-Éteinte", "Cid Pue-des-Pieds", "Dot"], 1):
        table.arrive(f"Place {number}", name)
    expect(table.television.locator("#company > li")).to_have_count(4)
    look(table.television, "2-tv-start")
    tap(table.gm, "Partir en mission")

    a_late_arrival(table)
    a_dead_battery(table)
    three_deaths_and_tetro(table)
    a_dry_pot_and_a_wipe_out(table)

    for phone in table.phones.values():
        assert phone.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    tap(table.gm, "Débriefing", "link")
    look(table.gm, "2-debrief")
    (debrief,) = printed(table.gm.get_by_role("link", name="Imprimer A4"))
    assert debrief.count("†") == 8
    assert debrief.count("(Place 4)") == 4
    assert "refusent de remplacer Dot II" not in debrief, "the Realms gave in"
    assert "Médaille de la prudence" not in debrief, "finding the Pot empty is not holding back"
