"""Every page and every drawer on the narrowest phone, and the trial by keyboard alone. Têtrô has its own."""

import re
from urllib.parse import urlsplit

import pytest
from django.urls import resolve, reverse
from playwright.sync_api import expect

from tests.api.discord_stand_in import Discord, refuse
from tests.browser import access
from tests.browser.steps import post, settled, sign_up, tap
from tests.servers import ROOT
from tests.support import scores
from tests.trash_site.test_access import routes

NARROW = {"width": 320, "height": 640}
REMOVE = "(found) => found.forEach((one) => one.remove())"
FOCUSED = """(({ ariaLabel, labels, innerText, tagName }) => /^(BODY|MAIN)$/.test(tagName) ? ""
    : (ariaLabel ?? labels?.[0]?.innerText ?? innerText).trim())(document.activeElement)"""


def link(gm, selector, query=""):
    """One of the addresses that the GM hands out."""
    gm.goto(f"/c/jeudi/people/{query}")
    return urlsplit(gm.locator(selector).first.inner_text()).path


def take_a_seat(phone):
    phone.get_by_label("Votre nom").fill("W" * 30)
    tap(phone, "Prendre place")


class Inspector:
    def __init__(self, site, new_page, gm_afield):
        self.site, self.new_page, self.gm_afield = site, new_page, gm_afield
        self.faults, self.routes, self.drawers, self.routes_due = [], set(), set(), []

    def set_scene(self):
        """A mission with one death and a bestiary. Returns the GM's page, and the phone of Ana's player."""
        gm, phone = self.gm_afield(NARROW), self.new_page(NARROW)
        phone.goto(link(gm, ".address"))
        take_a_seat(phone)
        post(gm, "moves/seat", character=1, seat=1)
        post(gm, "moves/die", character=4, cause="Une oie", epitaph="Coin")
        post(gm, "moves/stock-bestiary")
        return gm, phone

    def check_campaign_pages(self, page, *paths):
        for path in paths:
            self.check(page, f"/c/jeudi/{path}")

    def check(self, page, path=None):
        """With every fold open, and one drawer of each kind."""
        if path:
            page.goto(path)
        settled(page)
        if not re.search("/nowhere/|/api/", page.url):  # The API has addresses of its own.
            self.routes.add(resolve(urlsplit(page.url).path).view_name)
        page.locator("details").evaluate_all("(folds) => folds.forEach((fold) => fold.open = true)")
        self.faults += access.faults(page)
        for name in page.locator(".drawer").evaluate_all("(drawers) => drawers.map((drawer) => drawer.id)"):
            if (kind := re.sub(r"\d", "", name)) not in self.drawers and page.locator(
                f"[popovertarget={name}]"
            ).first.is_visible():
                self.drawers.add(kind)
                page.locator(f"#{name}").evaluate("(drawer) => drawer.showPopover()")
                self.faults += access.faults(page, f"#{name}")
                page.keyboard.press("Escape")


def pages_of(gm):
    """The routes that answer a GET with a page, where one address can be guessed."""
    for name, parameters in routes():
        if not re.search("tetro:|stream|pdf|report", name) and set(parameters) <= {"slug", "pk"}:
            path = reverse(name, kwargs={key: "jeudi" if key == "slug" else 1 for key in parameters})
            if (response := gm.request.get(path, max_redirects=0)).ok and b"<html" in response.body():
                yield name


def arriving(inspector):
    phone = inspector.new_page(NARROW)
    inspector.check(phone, "/")
    phone.goto("/build/?roll=all")  # Which the next page and the invitation then offer.
    inspector.check(phone, "/build/")
    gm = inspector.gm_afield(NARROW)
    for path in ("/accounts/login/", "/tv/", "/nowhere/", "/guide/gm/", "/guide/player/", link(gm, ".address")):
        inspector.check(phone, path)
    take_a_seat(phone)
    inspector.check(phone)
    post(gm, "moves/seat", character=1, seat=1)
    inspector.check(inspector.new_page(NARROW), link(gm, "#returning .address", "?seat=1"))


def the_office(inspector):
    gm, _phone = inspector.set_scene()
    computer = ("/computer/", "/computer/backups/", "/computer/backups/restored/")
    for path in ("/", *computer, "/accounts/password/", "/accounts/me/"):
        inspector.check(gm, path)
    inspector.check_campaign_pages(gm, "", "missions/1/", "people/?seat=1", "armoury/", "rules/", "kit/")
    gm.goto("/c/jeudi/rules/")
    gm.locator("#id_rounding").select_option("up")
    tap(gm, "Vérifier")
    inspector.check(gm)


def the_connections(inspector):
    gm = inspector.gm_afield(NARROW)
    inspector.check_campaign_pages(gm, "connections/")
    gm.locator("#token-name").fill("W" * 50)
    tap(gm, "Créer un jeton")
    inspector.check(gm)
    with Discord() as discord:
        discord.script.append(refuse)
        inspector.site.run("webhook", "jeudi", discord.address)
        gm.goto("/c/jeudi/connections/")
        expect(gm.locator("#discord-state")).to_contain_text("HTTP 400")
        inspector.check(gm)
        discord.is_deleted = True
        tap(gm, "Envoyer un message d’essai")
        expect(gm.locator("#discord-state")).to_contain_text("Coupé")
    inspector.check(gm)
    inspector.check_campaign_pages(gm, "")
    gm.goto("/api/v1/docs")
    # Its hundreds of entries are all alike, and would take axe a minute.
    gm.locator("details:nth-of-type(n+9), :is(h3:nth-of-type(9), h3:nth-of-type(9) ~ *)").evaluate_all(REMOVE)
    inspector.check(gm)


def the_scenario(inspector):
    gm, phone = inspector.set_scene()
    inspector.check_campaign_pages(gm, "missions/1/scenario/")
    kinds = ("npc", "encounter", "item", "clock", "place")
    text = "> La lune.\n\n[[Grimper : Force, Facile]] [[Rien]] " + " ".join(f"[[{kind * 5}]]" for kind in kinds)
    post(gm, "moves/add-scene", mission=1, title="W" * 80, text=text)
    for kind in kinds:
        post(gm, "moves/make-named", scene=1, name=kind * 5, kind=kind)
    post(gm, "moves/show-dossier", dossier=1, seats=1)
    post(gm, "moves/show-passage", text="La lune.")
    inspector.check_campaign_pages(gm, "missions/1/scenario/", "dossiers/", "dossiers/1/")
    inspector.check_campaign_pages(phone, "dossiers/", "notebooks/", "characters/1/career/")
    inspector.check_campaign_pages(gm, "missions/1/rehearsal/")


def the_archives(inspector):
    gm, phone = inspector.set_scene()
    post(gm, "moves/add-dossier", name="W" * 50, kind="thread")
    post(gm, "moves/show-dossier", dossier=1)
    post(gm, "moves/note", text=f"[[{'W' * 50}]]")
    for page in (gm, phone):
        inspector.check_campaign_pages(page, "archives/")
        inspector.check(page, page.locator("a.cover").first.get_attribute("href"))
    inspector.check_campaign_pages(gm, "archives/npc-5/", "missions/1/scenario/", "missions/draw/?seed=1")


def the_characters(inspector):
    gm, _phone = inspector.set_scene()
    pages = ("", "1/", "4/", "5/", "new/", "new-npc/", "1/edit/", "import/")
    inspector.check_campaign_pages(gm, "loot/", *(f"characters/{page}" for page in pages))
    inspector.check_campaign_pages(gm, "missions/import/", "missions/ready/", "missions/draw/?seed=1&kept=place")
    gm.goto("/c/jeudi/characters/import/")
    gm.locator("[name=file]").set_input_files(ROOT / "tests/transfer/samples/squad.csv")
    tap(gm, "Aperçu")
    inspector.check(gm)


def the_log(inspector):
    gm, _phone = inspector.set_scene()
    inspector.check_campaign_pages(gm, "search/", "search/?q=a")
    inspector.check_campaign_pages(gm, "log/", "sessions/1/", "sessions/1/replay/", "sessions/1/recap/")
    inspector.check_campaign_pages(gm, "numbers/", "memorial/", "chronicle/")
    inspector.check_campaign_pages(gm, "missions/")


def the_table(inspector):
    gm, phone = inspector.set_scene()
    screen = link(gm, "#screen-link")
    inspector.check_campaign_pages(gm, "table/")
    gm.goto("/c/jeudi/table/")
    post(gm, "moves/improvise", name="Garde", number=2, score=2)
    expect(gm.locator("#round")).to_be_visible()
    inspector.check(gm)
    for button, shown in [("Appeler les joueurs", "#pending"), ("Lancer pour eux", "#verdict"), ("Valider", ".result")]:
        tap(gm, button)
        for powers in gm.locator("#show-powers").all():
            powers.check()
        for page in (gm, phone):
            expect(page.locator(shown)).to_be_visible()
            inspector.check(page)
    inspector.check(inspector.new_page(), screen)
    post(gm, "moves/end-mission", outcome="success")
    for page in (gm, phone):
        expect(page.locator(".news")).to_be_visible()
        inspector.check(page)
    inspector.check_campaign_pages(phone, "characters/1/", "armoury/")
    inspector.routes_due = list(pages_of(gm))  # Here, where the campaign has the most to show.


WALKS = [arriving, the_office, the_scenario, the_characters, the_log, the_table, the_archives, the_connections]


@pytest.mark.slow
@pytest.mark.parametrize("walk", WALKS)
def test_no_page_has_a_fault(walk, site, new_page, gm_afield, gather):
    inspector = Inspector(site, new_page, gm_afield)
    walk(inspector)
    assert inspector.faults == []
    if walks := gather({"visited": list(inspector.routes), "due": inspector.routes_due}, cases=len(WALKS)):
        visited, due = ({route for one in walks for route in one[key]} for key in ("visited", "due"))
        assert due
        assert due - visited == set(), "no walk visits these pages"


def tab_to(page, name):
    """With Tab alone, to the control that a screen reader would call so."""
    for _press in range(120):
        if re.match(rf"{re.escape(name)}(\s|$)(?![+−])", page.evaluate(FOCUSED)):
            return
        page.keyboard.press("Tab")
    raise AssertionError(f"Tab never reaches {name}")


def press(page, name, key="Enter"):
    tab_to(page, name)
    page.keyboard.press(key)
    settled(page)


def test_a_character_is_created_rolled_for_and_replaced_by_keyboard_and_each_result_is_said_once(new_page):
    page = new_page()
    sign_up(page)
    post(page, "characters/new", name="Bob", family="fairy", **scores())
    press(page, "Recruter un personnage")
    press(page, "Diablotin", "Space")
    tab_to(page, "Nom")
    page.keyboard.type("Ana")
    tab_to(page, "Force")
    page.keyboard.type("12")
    press(page, "Enrôler")
    press(page, "L’envoyer en mission")
    press(page, "Partir en mission")
    heard = access.listen(page)

    def says(text):
        expect(page.locator("#announcer")).to_contain_text(text)
        assert len(heard()) == 1
        assert page.evaluate("document.activeElement !== document.body"), "the focus is lost"

    page.keyboard.type("e1t")
    page.keyboard.type("333\n")
    says("Les dés sont jetés")
    expect(page.locator("#settle-button")).to_be_focused()
    press(page, "Valider")
    says("9 contre 4 (Facile). Réussite.")
    page.keyboard.press("z")
    says("Défait")
    press(page, "Dégâts, mort ou absence (Ana)")
    press(page, "Enregistrer le décès")
    says("Ana meurt")
    press(page, "Contacter les Royaumes")
    says("ils doivent l’accorder")
    press(page, "En tirer un au sort")
    says("Un dossier est ouvert")
    press(page, page.locator("[name=newcomer] span").inner_text())
    says("arrive pour remplacer Ana")
