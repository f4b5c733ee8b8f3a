"""The sample scenario, from pasting to the chronicle: two sessions and a sequel, on three phones and a television."""

import io
import zipfile
from urllib.parse import urlsplit

import pytest
from PIL import Image, ImageDraw
from playwright.sync_api import expect

from campaigns.words import SECONDARIES
from tests.browser.conftest import PHONE
from tests.browser.steps import bowls_are, look, settled, sign_up, tap, taps_at_most
from tests.servers import ROOT

PLAYERS = {"Léa": "Gobelin", "Max": "Fée", "Noé": "Lutin"}
THREAD = "Qui a commandé la tarte"
ENDING = f"\nDe sa poche tombe un [[Billet doux]]. Reste à savoir [[{THREAD}]].\n"
CLUE, CLUE_TEXT, CLUE_NOTES = "Billet doux", "Rendez-vous au pigeonnier.", "Une contrefaçon."
WHISPER, ANSWER = "Je vole un œuf.", "Il bouge."
# What no player ever gets: the GM's notes, the scenes' titles and text, and a passage that is not shown.
GM_ONLY = ("sait tout", CLUE_NOTES, "potager", "basse-cour", "cuisines", "petit creux", "une noix", "Deux oies")
NOT_YET = ("Minuit", "Plan de l", "Brioche", "Rouleau", "Gontran", "armure", THREAD)
# Notes each panel that opens over the dice or the bowls.
WATCH_PANELS = """addEventListener("toggle", ({ target }) => {
    const dice = document.getElementById("table-dice")?.getBoundingClientRect();
    if (dice && target.matches(".drawer:popover-open") && target.getBoundingClientRect().left < dice.right)
        sessionStorage.overTheDice = target.id;
}, true)"""


def a_picture(paper):
    image, output = Image.new("RGB", (1500, 1000), paper), io.BytesIO()
    for box in [(100, 100, 700, 900), (700, 100, 1400, 500), (700, 500, 1400, 900)]:
        ImageDraw.Draw(image).rectangle(box, outline="#271a17", width=12)
    image.save(output, "PNG")
    return {"name": "plan.png", "mimeType": "image/png", "buffer": output.getvalue()}


def found(text, *phrases):
    text = " ".join(text.split())
    return [phrase for phrase in phrases if phrase in text]


def panel(page):
    return page.locator(".drawer:popover-open")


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
            tap(phone, "Créer mon personnage", "link")
            tap(phone, family, "radio")
            phone.get_by_label("Nom", exact=True).fill(f"{player} Croche-Patte")
            for secondary, score in zip(SECONDARIES, "322222322", strict=True):
                phone.locator(f"input[name={secondary}]").fill(score)
            tap(phone, "Enrôler")
        tap(gm, "Associer un écran")
        self.screen = new_page({"width": 1280, "height": 720})
        self.screen.goto("/tv")
        self.screen.get_by_label("Code").fill(gm.locator("#screen-code").inner_text())
        tap(self.screen, "Lever le rideau")
        self.others = {**self.phones, "screen": self.screen}
        self.confided = {CLUE: None, CLUE_TEXT: None, WHISPER: "Noé", ANSWER: "Noé"}

    def everybody_sees(self, text):
        for page in self.others.values():
            expect(page.locator("main")).to_contain_text(text)

    def still_secret(self, *secrets):
        """No page holds these, the GM's own words, or another seat's. Wait first for the last move to show."""
        for who, page in self.others.items():
            not_theirs = [words for words, seat in self.confided.items() if seat != who]
            assert found(page.content(), *secrets, *GM_ONLY, *not_theirs) == [], who

    def look(self, name):
        for who, page in {"gm": self.gm, "phone": self.phones["Léa"], "screen": self.screen}.items():
            look(page, f"5-{name}-{who}")

    def cue(self, name, budget=1):
        with taps_at_most(self.gm, budget):
            tap(self.gm.locator("#scene"), name)

    def finish(self):
        self.gm.locator("#last-scene summary").click()
        settled(self.gm)
        tap(self.gm.locator("#scene"), "L’objectif est atteint")
        expect(self.screen.locator(".stamp-success")).to_be_visible()


def write(gm):
    def make(name, kind):
        tap(gm.locator(".unnamed", has_text=name), kind)

    def illustrate(paper):
        gm.locator("#picture").set_input_files(a_picture(paper))
        expect(gm.locator("#dossier-picture img")).to_be_visible()

    tap(gm, "Bureau", "link")
    tap(gm, "Préparer une mission")
    gm.locator("#mission-title").press("Enter")
    gm.locator("#pasted").fill((ROOT / "tests/story/samples/scenario.md").read_text("utf-8") + ENDING)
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
    make(CLUE, "Indice")
    make(THREAD, "Intrigue")
    for name, number in [("Gontran", "1"), ("Oie", "2")]:
        tap(gm.locator("#proof"), "Gontran et ses oies")
        panel(gm).locator("[name=new_name]").fill(name)
        panel(gm).locator("[name=new_number]").fill(number)
        tap(panel(gm), "Enregistrer")
    expect(gm.locator("#outline")).not_to_contain_text("à créer")
    look(gm, "5-completed")
    tap(gm.locator("#proof"), CLUE, "link")
    illustrate("pink")  # The same picture as the map would have the same address.
    gm.get_by_role("textbox", name="Texte").fill(CLUE_TEXT)
    gm.get_by_label("Notes du MJ").fill(CLUE_NOTES)
    gm.go_back()  # without waiting for it to be saved
    tap(gm, "Le mur du potager", "link")
    tap(gm.locator("#proof"), "Plan de l", "link")
    illustrate("wheat")
    look(gm, "5-dossier")


def the_wall(table):
    gm = table.gm
    tap(gm, "Table", "link")
    tap(gm, "Partir pour")
    table.everybody_sees("La Tarte du paladin")
    table.still_secret(*NOT_YET, "La lune")
    table.look("start")
    table.cue("Sur les écrans")
    table.everybody_sees("La lune éclaire un mur")
    table.look("passage")
    with taps_at_most(gm, 3):
        tap(gm.locator("#scene"), "Escalader le mur")
        gm.locator("#faces").fill("112233")
        tap(gm, "Lancer")
        tap(gm, "Valider")
    expect(gm.locator(".cue-roll", has_text="Escalader").locator(".missed")).to_be_visible()
    table.cue("Minuit +1")
    expect(gm.locator("#clocks").get_by_role("img", name="1 sur 4").first).to_be_visible()
    table.cue("Montrer à tous (Plan")
    for picture in (table.screen.locator(".exhibit img"), table.phones["Max"].get_by_role("img", name="Plan")):
        expect(picture.first).to_have_js_property("naturalWidth", 1500)
    table.everybody_sees("Plan de l")
    table.still_secret("Minuit")
    table.cue("Montrer à tous (Minuit)")
    table.everybody_sees("Minuit")
    table.look("map")


def the_farmyard(table):
    gm, noe = table.gm, table.phones["Noé"]
    table.cue("Scène suivante")
    expect(table.screen.locator(".exhibit")).to_have_count(0)
    noe.get_by_label("Aparté avec le MJ").fill(WHISPER)
    tap(noe, "Envoyer")
    tap(table.phones["Max"], "Pause")
    table.everybody_sees("Quelqu’un")
    expect(gm.locator("#notices")).to_contain_text(WHISPER)
    table.look("pause")
    tap(gm, "Reprendre la partie")
    gm.get_by_label("Répondre (Noé)").fill(ANSWER)
    tap(gm, "Répondre")
    expect(noe.locator("#answers")).to_contain_text(ANSWER)
    look(noe, "5-answer")
    tap(gm.locator("#scene"), "Baratin 6")
    tap(gm, "Appeler les joueurs")
    for phone in table.phones.values():
        tap(phone, "J’y vais")
    table.look("call")
    gm.locator("#rest-faces").fill("666533")
    tap(gm, "Lancer pour eux")
    tap(gm, "Valider")
    expect(gm.locator(".cue-roll .made")).to_be_visible()


def a_week_passes(table):
    gm = table.gm
    tap(gm, "Mission")
    tap(gm, "Lever la séance")
    expect(gm.locator(".recap")).to_contain_text("Le mur du potager")
    table.phones["Max"].reload()
    for phone in table.phones.values():
        expect(phone.locator(".recap")).to_contain_text("Escalader le mur")
    tap(gm, "Le passer à l’écran")
    expect(table.screen.locator("#previously")).to_contain_text("se mettent en route")
    table.still_secret("Brioche", "Rouleau", "Gontran", THREAD)
    table.look("recap")
    tap(gm, "Reprendre en l’état")
    table.everybody_sees("Séance 2")
    for page in (gm, *table.others.values()):
        bowls_are(page, 11, 1)
    expect(table.screen.get_by_role("img", name="1 sur 4").first).to_be_visible()


def the_kitchens(table):
    table.cue("Scène suivante")
    table.cue("Révéler")
    table.everybody_sees("Rouleau à pâtisserie sacré")
    table.look("loot")


def the_paladin(table):
    gm = table.gm
    table.cue("Scène suivante")
    table.cue("Combattre", budget=2)
    table.everybody_sees("Oie 2")
    gm.locator("#faces").fill("666666")
    gm.locator("#npc-faces").fill("111111")
    tap(gm, "Lancer")
    table.look("fight")
    tap(gm, "Valider")
    for name in ("Oie 2", "Oie"):
        tap(gm.locator(".result"), f"{name} −6")
    tap(gm.locator(".member", has_text="Gontran"), "Gontran")
    tap(panel(gm), "S’enfuit")
    table.look("won")
    tap(gm, "Terminer le combat")


def the_clue(table):
    """Shown to everybody by mistake, undone, then shown to Léa alone."""
    gm, lea = table.gm, table.phones["Léa"]
    table.cue(f"Montrer à tous ({CLUE})")
    table.everybody_sees(CLUE_TEXT)
    tap(gm, "Défaire")
    for page in table.others.values():
        expect(page.locator("main")).not_to_contain_text(CLUE)
    table.still_secret(THREAD)
    with taps_at_most(gm, 3):
        tap(gm.locator("#scene"), CLUE)
        tap(panel(gm), "Léa", "checkbox")
        look(gm, "5-for-one")
        tap(gm, "Montrer en secret")
    table.confided |= {CLUE: "Léa", CLUE_TEXT: "Léa"}
    expect(lea.locator("#told")).to_contain_text(CLUE_TEXT)
    picture = lea.locator("#told img").first.get_attribute("src")
    assert [phone.request.get(picture).status for phone in table.phones.values()] == [200, 404, 404]
    table.look("clue")
    table.cue(f"Montrer à tous ({THREAD})")
    table.everybody_sees(THREAD)
    table.still_secret("Brioche")
    table.finish()
    table.look("end")


def the_archives(table):
    for phone in table.phones.values():
        tap(phone, "Archives", "link")
        for kept in ("Plan de l", "La lune éclaire", "Gontran", THREAD):
            expect(phone.locator("main")).to_contain_text(kept)
    table.still_secret("Brioche", "armure")
    table.look("archives")
    expect(table.phones["Léa"].locator("main")).to_contain_text(CLUE_TEXT)
    for phone in table.phones.values():
        tap(phone, "Table", "link")
    tap(table.gm, "Archives", "link")
    tap(table.gm, "Gontran", "link")
    expect(table.gm.locator("main")).to_contain_text("Court toujours")


def the_sequel(table):
    gm = table.gm
    tap(gm, "Bureau", "link")
    tap(gm, "Préparer une mission")
    gm.locator("#mission-title").fill("Le Retour du paladin")
    tap(gm, "Ouvrir le scénario")
    tap(gm, "Reprendre")
    gm.get_by_label("Texte de la scène").press("Control+End")
    gm.keyboard.type(" Voici [[gon")
    expect(gm.get_by_role("option", name="Gontran")).to_be_visible()
    gm.keyboard.press("Enter")
    expect(gm.locator("#proof").get_by_role("link")).to_contain_text([THREAD, "Gontran"])
    table.still_secret("Le Retour")
    tap(gm, "La lancer depuis la table", "link")
    tap(gm, "Partir pour")
    table.everybody_sees("Le Retour du paladin")
    table.cue("Combattre (Gontran)")
    table.everybody_sees("Pot des PNJ")
    tap(gm, "Terminer le combat")
    tap(gm.locator("#scene"), THREAD)
    tap(panel(gm), "Clore l’intrigue")
    table.everybody_sees("est close")
    table.still_secret("Brioche")
    table.look("sequel")
    table.finish()


def the_chronicle(gm):
    """The players' copy, then the GM's. As vaults: the book is slow to lay out, and `test_chronicle` makes one."""

    def vault():
        with gm.expect_download() as download:
            tap(gm, "Télécharger pour Obsidian")
        with zipfile.ZipFile(download.value.path()) as files:
            notes = {name.split("/", 1)[1]: files.read(name) for name in files.namelist()}
        text = " ".join(note.decode() for name, note in notes.items() if name.endswith(".md"))
        return notes, text, sum(name.endswith(".jpg") for name in notes)

    told = ["La lune éclaire", "Escalader le mur", "Plan de l", "Minuit", "Rouleau", "prend la fuite", "est close"]
    confided = [CLUE, CLUE_TEXT, CLUE_NOTES, "potager", "petit creux"]
    missions = ["La Tarte du paladin", "Le Retour du paladin"]
    tap(gm, "Journal", "link")
    tap(gm, "Chronique", "link")
    notes, text, pictures = vault()
    assert found(text, *told, *confided, *GM_ONLY, WHISPER, ANSWER, "Brioche", "armure") == told
    assert found(notes["Personnes/Gontran.md"].decode(), *missions) == missions
    assert pictures == 1

    tap(gm, "Retour", "link")
    tap(gm, "Faire l’exemplaire du MJ", "checkbox")
    _, text, pictures = vault()
    assert found(text, *told, *confided) == told + confided
    assert pictures == 2


@pytest.mark.slow
def test_a_pasted_scenario_is_played_over_two_sessions_given_a_sequel_and_made_a_chronicle(new_page):
    table = Evening(new_page)
    write(table.gm)
    for part in (the_wall, the_farmyard, a_week_passes, the_kitchens, the_paladin, the_clue):
        part(table)
    assert table.gm.evaluate("sessionStorage.overTheDice") is None
    the_archives(table)
    the_sequel(table)
    the_chronicle(table.gm)
