import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.conftest import LAN_NAME, PHONE
from tests.browser.steps import settled, tap, taps_at_most
from tests.tetro.support import SAMPLE

WCAG = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]}
SMALL_TARGETS = """[...document.querySelectorAll("main :is(a, button, input, select, summary)")]
    .filter((one) => one.checkVisibility()).map((one) => one.closest("label") ?? one)
    .filter((one) => Math.min(one.offsetWidth, one.offsetHeight) < 44).map((one) => one.outerHTML)"""


def start(page, name=""):
    page.goto("/tetro/")
    page.get_by_label("Votre nom").fill(name)
    tap(page, "En route")
    expect(page.locator("#tetro")).to_be_visible()


def moves(page):
    return int(page.locator("#tetro").get_attribute("data-moves"))


def is_over(page):
    return page.locator("#ending").count() > 0


def press(page, button, *watchers):
    before = moves(page)
    button.click()
    for one in (page, *watchers):
        expect(one.locator("#tetro")).to_have_attribute("data-moves", str(before + 1))
    settled(page)


def hit(page, *watchers):
    """With a real die that shows one of the first human's faces."""
    human = page.locator(".human").first
    page.get_by_label("Vrai dé").fill(human.locator(".with-none .die").first.text_content())
    press(page, human, *watchers)


def test_a_solo_game_survives_a_restart_and_is_played_to_the_end(new_page, site):
    page = new_page(PHONE)
    start(page)
    with taps_at_most(page, 1):
        press(page, page.locator(".human").first)
    before = page.locator("#fight").inner_text()
    site.stop(kill=True)
    site.start()
    page.reload()
    assert page.locator("#fight").inner_text() == before

    tap(page, "S’asseoir dessus", "radio")
    expect(page.locator(".human").first).to_contain_text("100", use_inner_text=True)
    press(page, page.locator(".human").first)
    expect(page.locator("[name=bonus][value='3']")).to_be_disabled()
    expect(page.locator("#announcer")).to_contain_text("finit en crêpe")
    page.get_by_text("Demander un conseil").click()
    expect(page.get_by_text("Cible")).to_be_visible()
    while not is_over(page):
        press(page, page.locator("[data-focus]").first)
    expect(page.locator(".tale li").first).to_contain_text("crêpe")
    with taps_at_most(page, 1):
        tap(page, "Rejouer")
        expect(page.locator(".trollitude b")).to_have_text("12")


def test_two_phones_take_turns_all_the_way_home(new_page, site):
    site.stop()
    site.start("--lan")
    ana, bob = (new_page(PHONE, base_url=f"http://{LAN_NAME}:{site.port}") for _ in range(2))
    start(ana, "Ana")
    tap(ana, "Jouer à plusieurs")
    expect(ana.locator(".qr")).to_be_visible()
    bob.goto(ana.locator(".address").inner_text())
    tap(ana, "Fermer")
    bob.locator("#join-first-name").fill("Bob")
    hit(ana, bob)
    expect(bob.locator("#join-first-name")).to_have_value("Bob")
    tap(bob, "Rejoindre")
    expect(ana.locator("#walkers")).to_contain_text("Bob")
    expect(bob.locator(".human").first).to_be_disabled()
    press(bob, bob.get_by_role("button", name="Passer ce tour"), ana)

    player, watcher = bob, ana
    while not is_over(player):
        expect(watcher.locator(".human").first).to_be_disabled()
        hit(player, watcher)
        player, watcher = watcher, player
    for phone in (ana, bob):
        expect(phone.locator("h1")).to_contain_text("Têtrô est chez lui")
    tap(ana, "Rejouer")
    tap(bob, "Rejoindre la partie suivante")
    for phone in (ana, bob):
        expect(phone.locator("#whose-turn")).to_contain_text("Ana joue")
    assert ana.url == bob.url


@pytest.mark.parametrize("scheme", ["dark", "light"])
def test_every_page_is_accessible_on_a_narrow_phone(new_page, scheme):
    page = new_page({"width": 320, "height": 640}, color_scheme=scheme)

    def check():
        results = Axe().run(page, options=WCAG)
        assert results.violations_count == 0, results.generate_report()
        assert page.evaluate("document.documentElement.scrollWidth") == 320
        assert page.evaluate(SMALL_TARGETS) == []

    page.goto("/tetro/deck/")
    check()
    page.get_by_label("Fichier du paquet").set_input_files(SAMPLE)
    tap(page, "Charger le fichier")
    expect(page.get_by_text("Paquet d'Éloïse")).to_be_visible()
    check()
    start(page)
    tap(page, "Jouer à plusieurs")
    page.locator("#join-here-name").fill("W" * 24)
    check()
    tap(page, "Rejoindre")
    tap(page, "Grimace", "radio")
    press(page, page.locator(".human").first)
    check()
    press(page, page.get_by_role("button", name="Encore debout, dé gardé"))
    check()
    while not is_over(page):
        hit(page)
    check()
    tap(page, "Tous les coups", "link")
    check()
