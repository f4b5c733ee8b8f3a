"""The sample scenario: pasted in, completed, and played to its end with four phones and a television."""

import io
from urllib.parse import urlsplit

import pytest
from PIL import Image, ImageDraw
from playwright.sync_api import expect

from campaigns.words import SECONDARIES
from tests.browser.conftest import PHONE
from tests.browser.steps import log_of, look, post, settled, sign_up, tap, taps_at_most
from tests.servers import ROOT

PLAYERS = {"Léa": "goblin", "Max": "fairy", "Noé": "imp", "Zoé": "sprite"}
SECRETS = ("Minuit", "Plan de l", "Brioche", "Rouleau", "Gontran", "potager", "basse-cour", "cuisines", "armure")
# Notes each panel that opens over the dice or the bowls.
WATCH_PANELS = """addEventListener("toggle", ({ target }) => {
    const dice = document.getElementById("table-dice")?.getBoundingClientRect();
    if (dice && target.matches(".drawer:popover-open") && target.getBoundingClientRect().left < dice.right)
        sessionStorage.overTheDice = target.id;
}, true)"""


def a_map():
    image, output = Image.new("RGB", (1500, 1000), "#efe2c4"), io.BytesIO()
    for box in [(100, 100, 700, 900), (700, 100, 1400, 500), (700, 500, 1400, 900)]:
        ImageDraw.Draw(image).rectangle(box, outline="#271a17", width=12)
    image.save(output, "PNG")
    return {"name": "plan.png", "mimeType": "image/png", "buffer": output.getvalue()}


class Evening:
    def __init__(self, new_page):
        self.gm = gm = new_page({"width": 1366, "height": 768})
        gm.add_init_script(WATCH_PANELS)
        gm.on("dialog", lambda dialog: pytest.fail(dialog.message))
        sign_up(gm)
        tap(gm, "Joueurs", "link")
        invitation, self.phones = urlsplit(gm.locator(".address").first.inner_text()).path, {}
        for player, family in PLAYERS.items():
            phone = self.phones[player] = new_page(PHONE)
            phone.goto(invitation)
            phone.get_by_label("Votre nom").fill(player)
            tap(phone, "Prendre place")
            scores = dict(zip(SECONDARIES, "322222322", strict=True))
            post(phone, "characters/new", name=f"{player} Croche-Patte", family=family, **scores)
        tap(gm, "Associer un écran")
        self.screen = new_page({"width": 1280, "height": 720})
        self.screen.goto("/tv")
        self.screen.get_by_label("Code").fill(gm.locator("#screen-code").inner_text())
        tap(self.screen, "Lever le rideau")
        self.others = [*self.phones.values(), self.screen]

    def everybody_sees(self, text):
        for page in self.others:
            expect(page.locator("main")).to_contain_text(text)

    def still_secret(self, *secrets):
        assert [secret for page in self.others for secret in secrets if secret in page.content()] == []

    def look(self, name):
        for who, page in {"gm": self.gm, "phone": self.phones["Léa"], "screen": self.screen}.items():
            look(page, f"5-{name}-{who}")

    def cue(self, name, budget=1):
        with taps_at_most(self.gm, budget):
            tap(self.gm.locator("#scene"), name)

    def prepared_roll(self, name, faces):
        with taps_at_most(self.gm, 3):
            tap(self.gm.locator("#scene"), name)
            self.gm.locator("#faces").fill(faces)
            tap(self.gm, "Lancer")
            tap(self.gm, "Valider")


def write(gm):
    def make(name, kind):
        tap(gm.locator(".unnamed", has_text=name), kind)

    tap(gm, "Bureau", "link")
    tap(gm, "Préparer une mission")
    gm.locator("#mission-title").press("Enter")
    gm.locator("#pasted").fill((ROOT / "tests/story/samples/scenario.md").read_text("utf-8"))
    look(gm, "5-paste")
    tap(gm, "Le découper en scènes")
    expect(gm.locator("h1")).to_have_text("La Tarte du paladin")
    tap(gm, "Le mur du potager", "link")
    look(gm, "5-editor")
    make("Minuit", "Horloge")
    make("Plan de l", "Lieu")
    for scene, name, kind in [("basse-cour", "Brioche", "PNJ"), ("cuisines", "Rouleau", "Butin")]:
        tap(gm, scene, "link")
        make(name, kind)
    tap(gm, "Gontran a un petit creux", "link")
    make("Gontran et ses oies", "Rencontre")
    for name, number in [("Gontran", "1"), ("Oie", "2")]:
        tap(gm.locator("#proof"), "Gontran et ses oies")
        panel = gm.locator(".drawer:popover-open")
        panel.locator("[name=new_name]").fill(name)
        panel.locator("[name=new_number]").fill(number)
        tap(panel, "Enregistrer")
    expect(gm.locator("#outline")).not_to_contain_text("à créer")
    look(gm, "5-completed")
    tap(gm, "Le mur du potager", "link")
    tap(gm.locator("#proof"), "Plan de l", "link")
    gm.locator("#picture").set_input_files(a_map())
    expect(gm.locator("#dossier-picture img")).to_be_visible()
    look(gm, "5-dossier")


def the_wall(table):
    gm, lea = table.gm, table.phones["Léa"]
    table.cue("Sur les écrans")
    table.everybody_sees("La lune éclaire un mur")
    table.look("passage")
    table.prepared_roll("Escalader le mur", "11221333")
    expect(gm.locator(".cue-roll", has_text="Escalader").locator(".missed")).to_be_visible()
    table.cue("Minuit +1")
    expect(gm.locator("#clocks").get_by_role("img", name="1 sur 4").first).to_be_visible()
    with taps_at_most(gm, 3):
        tap(gm.locator("#scene"), "Plan de l")
        tap(gm.locator(".drawer:popover-open"), "Léa", "checkbox")
        look(gm, "5-for-one")
        tap(gm, "Montrer en secret")
    expect(lea.locator("#told img").first).to_have_js_property("naturalWidth", 1500)
    table.look("clue")
    address = lea.locator("#told img").first.get_attribute("src")
    assert table.phones["Max"].request.get(address).status == 404
    table.others.remove(lea)
    table.still_secret(*SECRETS)
    table.others.append(lea)
    table.cue("Montrer à tous", budget=2)
    expect(table.screen.locator(".exhibit img")).to_have_js_property("naturalWidth", 1500)
    tap(gm.locator("#clocks"), "Minuit")
    tap(gm.locator(".drawer:popover-open"), "Montrer à tous")
    table.everybody_sees("Minuit")
    table.look("map")


def the_farmyard(table):
    gm, noe = table.gm, table.phones["Noé"]
    table.cue("Scène suivante")
    expect(table.screen.locator(".exhibit")).to_have_count(0)
    noe.get_by_label("Aparté avec le MJ").fill("Je vole un œuf.")
    tap(noe, "Envoyer")
    tap(table.phones["Zoé"], "Pause")
    table.everybody_sees("Quelqu’un")
    expect(gm.locator("#notices")).to_contain_text("Je vole un œuf.")
    table.look("pause")
    tap(gm, "Reprendre la partie")
    gm.get_by_label("Répondre (Noé)").fill("Il bouge.")
    tap(gm, "Répondre")
    expect(noe.locator("#answers")).to_contain_text("Il bouge.")
    look(noe, "5-answer")
    tap(gm.locator("#scene"), "Baratin 8")
    tap(gm, "Appeler les joueurs")
    for phone in table.phones.values():
        tap(phone, "J’y vais")
    table.look("call")
    gm.locator("#rest-faces").fill("66653333")
    tap(gm, "Lancer pour eux")
    tap(gm, "Valider")
    expect(gm.locator(".cue-roll .made")).to_be_visible()


def the_kitchens(table):
    table.cue("Scène suivante")
    table.prepared_roll("Perception 14", "66333333")
    table.still_secret("Brioche", "Rouleau", "Gontran")
    table.cue("Révéler")
    table.everybody_sees("Rouleau à pâtisserie sacré")
    table.look("loot")


def the_paladin(table):
    gm = table.gm
    table.cue("Scène suivante")
    table.cue("Sur les écrans")
    table.cue("Combattre", budget=2)
    table.everybody_sees("Oie 2")
    gm.locator("#faces").fill("66666666")
    gm.locator("#npc-faces").fill("111111")
    tap(gm, "Lancer")
    table.look("fight")
    tap(gm, "Valider")
    for name in ("Gontran", "Oie 2", "Oie"):
        tap(gm.locator(".result"), f"{name} −8")
    table.look("won")
    tap(gm, "Terminer le combat")
    gm.locator("#last-scene summary").click()
    settled(gm)
    tap(gm.locator("#scene"), "L’objectif est atteint")
    expect(table.screen.locator(".stamp-success")).to_be_visible()
    table.look("end")


@pytest.mark.slow
def test_the_sample_scenario_is_pasted_completed_and_played_with_no_dialog_over_the_dice(new_page, site):
    table = Evening(new_page)
    write(table.gm)
    tap(table.gm, "Table", "link")
    tap(table.gm, "Partir pour")
    table.everybody_sees("La Tarte du paladin")
    table.still_secret(*SECRETS, "La lune")
    table.look("start")
    for scene in (the_wall, the_farmyard, the_kitchens, the_paladin):
        scene(table)
    assert table.gm.evaluate("sessionStorage.overTheDice") is None
    assert [entry["kind"] for entry in log_of(site)].count("scene") == 4

    late = table.phones["Max"]
    tap(late, "Archives", "link")
    for kept in ("Plan de l", "La lune éclaire", "Une armure entre"):
        expect(late.locator("main")).to_contain_text(kept)
    expect(late.locator("main")).not_to_contain_text("Deux oies")
    look(late, "5-kept")
