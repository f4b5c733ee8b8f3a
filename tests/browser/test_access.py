"""Every page and every drawer on the narrowest phone, and the trial by keyboard alone. Têtrô has its own."""

import re
from urllib.parse import urlsplit

from django.urls import resolve, reverse
from playwright.sync_api import expect

from tests.browser import access
from tests.browser.steps import post, set_out, settled, sign_up, tap
from tests.servers import ROOT
from tests.support import scores
from tests.trash_site.test_access import routes

NARROW = {"width": 320, "height": 640}
CAMPAIGN_PAGES = """ table/ characters/ characters/1/ characters/4/ characters/5/ characters/new/ characters/new-npc/
    characters/1/edit/ characters/import/ loot/ log/ sessions/1/ sessions/1/replay/ numbers/ memorial/ missions/1/
    people/?seat=1 rules/ armoury/"""
FOCUSED = """(({ ariaLabel, labels, innerText, tagName }) => /^(BODY|MAIN)$/.test(tagName) ? ""
    : (ariaLabel ?? labels?.[0]?.innerText ?? innerText).trim())(document.activeElement)"""


class Inspector:
    def __init__(self):
        self.faults, self.routes, self.drawers = [], set(), set()

    def check(self, page, path=None):
        """With every fold open, and one drawer of each kind."""
        if path:
            page.goto(path)
        settled(page)
        if "nowhere" not in page.url:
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


def test_no_page_has_a_fault(new_page):
    gm, phone, inspector = new_page(NARROW), new_page(NARROW), Inspector()
    inspector.check(gm, "/")
    set_out(gm)
    gm.goto("/c/jeudi/people/")
    invitation, screen = (urlsplit(gm.locator(".address").nth(at).inner_text()).path for at in (0, -1))
    for path in ("/accounts/login/", "/nowhere/", "/guide/gm/", "/guide/player/", invitation):
        inspector.check(phone, path)
    phone.get_by_label("Votre nom").fill("W" * 30)
    tap(phone, "Prendre place")
    inspector.check(phone)

    post(gm, "moves/seat", character=1, seat=1)
    post(gm, "moves/die", character=4, cause="Une oie", epitaph="Coin")
    post(gm, "moves/stock-bestiary")
    for path in ("/", "/accounts/me/", *(f"/c/jeudi/{path}" for path in ["", *CAMPAIGN_PAGES.split()])):
        inspector.check(gm, path)
    gm.goto("/c/jeudi/people/?seat=1")
    inspector.check(new_page(NARROW), urlsplit(gm.locator("#returning .address").inner_text()).path)
    gm.goto("/c/jeudi/rules/")
    gm.locator("#id_rounding").select_option("up")
    tap(gm, "Vérifier")
    inspector.check(gm)
    gm.goto("/c/jeudi/characters/import/")
    gm.locator("[name=file]").set_input_files(ROOT / "tests/transfer/samples/squad.csv")
    tap(gm, "Aperçu")
    inspector.check(gm)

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
    inspector.check(new_page(), screen)
    post(gm, "moves/end-mission", outcome="success")
    for page in (gm, phone):
        expect(page.locator(".news")).to_be_visible()
        inspector.check(page)
    for path in ("characters/1/", "armoury/"):
        inspector.check(phone, f"/c/jeudi/{path}")

    assert inspector.faults == []
    assert set(pages_of(gm)) - inspector.routes == set()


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
    says("Annulé")
    press(page, "Dégâts, mort ou absence (Ana)")
    press(page, "Enregistrer le décès")
    says("Ana meurt")
    press(page, "Contacter les Royaumes")
    says("ils doivent l’accorder")
    press(page, "En tirer un au sort")
    says("Un dossier est ouvert")
    press(page, page.locator("[name=newcomer] span").inner_text())
    says("arrive pour remplacer Ana")
