from dataclasses import replace

import pytest
from playwright.sync_api import expect

from tests.browser import access
from tests.browser.conftest import LAN_NAME, PHONE
from tests.browser.steps import settled, tap, taps_at_most
from tests.tetro.support import plain_deck
from tetro import deck_file
from tetro.cards import Bonus, Effect, Place

SMALL_TARGETS = """[...document.querySelectorAll("main :is(a, button, input, select, summary)")]
    .filter((one) => one.checkVisibility()).map((one) => one.closest("label") ?? one)
    .filter((one) => Math.min(one.offsetWidth, one.offsetHeight) < 44).map((one) => one.outerHTML)"""


def short_deck():
    """Two humans at each place, flattened on a 6 alone so that a game is soon lost, and the longest names allowed."""
    deck = plain_deck(Bonus("Gifle", Effect.REROLL), Bonus("Grimace", Effect.WORDS, text="W" * 160), faces=(6,))
    return replace(deck, places=(Place("W" * 40, 2),) * 10)


def load(page, content):
    page.goto("/tetro/deck/")
    page.get_by_label("Fichier du paquet").set_input_files({"name": "deck.json", "mimeType": "", "buffer": content})
    tap(page, "Charger le fichier")


def start(page, name="", recovery="none"):
    page.goto("/tetro/")
    page.locator(f"[name=recovery][value={recovery}]").check()
    page.get_by_label("Votre nom").fill(name)
    tap(page, "En route")
    expect(page.locator("#tetro")).to_be_visible()


def check_access(page):
    assert access.faults(page) == []
    assert page.evaluate(SMALL_TARGETS) == []


def moves(page):
    return int(page.locator("#tetro").get_attribute("data-moves"))


def is_over(page):
    return page.locator("#ending").count() > 0


def press(page, button, *watchers):
    before = moves(page)
    page.mouse.move(0, 0)  # as in `tap`
    button.click()
    for one in (page, *watchers):
        expect(one.locator("#tetro")).to_have_attribute("data-moves", str(before + 1))
    settled(page)


def roll(page, faces, button=".human"):
    page.locator("[name=faces]").fill(faces)
    press(page, page.locator(button).first)


def hit(page, *watchers):
    """With a real die that shows one of the first human's faces."""
    human = page.locator(".human").first
    page.get_by_label("Vrai dé").fill(human.locator(".with-none .die").first.text_content())
    press(page, human, *watchers)


def miss(page):
    hits = page.locator(".human").first.locator(".with-none .dice").text_content().split()
    roll(page, next(face for face in "123456" if face not in hits))


@pytest.mark.slow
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
        miss(page)
    expect(page.locator(".tale li").first).to_contain_text("crêpe")
    with taps_at_most(page, 1):
        tap(page, "Rejouer")
        expect(page.locator(".trollitude b")).to_have_text("12")


@pytest.mark.slow
@pytest.mark.lan
def test_two_phones_take_turns_all_the_way_home(new_page, site):
    ana, bob = (new_page(PHONE, base_url=f"http://{LAN_NAME}:{site.port}") for _ in range(2))
    load(ana, deck_file.write(plain_deck(humans=1)))
    start(ana, "Ana")
    tap(ana, "Jouer à plusieurs")
    expect(ana.locator(".qr")).to_be_visible()
    check_access(ana)
    bob.goto(ana.locator(".address").inner_text())
    tap(ana, "Fermer")
    bob.locator("#join-first-name").fill("Bob")
    ana.get_by_label("Vrai dé").fill("6")
    ana.keyboard.press("Enter")  # There is only one human to attack.
    expect(bob.locator("#tetro")).to_have_attribute("data-moves", "1")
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
    check_access(ana)
    tap(ana, "Rejouer")
    tap(bob, "Rejoindre la partie suivante")
    for phone in (ana, bob):
        expect(phone.locator("#whose-turn")).to_contain_text("Ana")
    assert ana.url == bob.url


@pytest.mark.slow
def test_the_keyboard_is_enough_and_each_result_is_announced_once(new_page):
    ana, bob = new_page(), new_page()
    load(ana, deck_file.write(short_deck()))
    start(ana, "Ana", "easy")
    bob.goto(ana.url)
    bob.locator("#join-first-name").fill("Bob")
    bob.keyboard.press("Enter")
    expect(ana.locator("#announcer")).to_contain_text("Bob")
    heard = access.listen(ana)

    def tab_to(selector, key="Tab"):
        for _ in range(20):
            if ana.locator(selector).evaluate_all("(all) => all.includes(document.activeElement)"):
                return
            ana.keyboard.press(key)
        raise AssertionError(f"{selector} is out of reach")

    def enter(lands_on):
        before = moves(ana)
        ana.keyboard.press("Enter")
        expect(ana.locator("#tetro")).to_have_attribute("data-moves", str(before + 1))
        settled(ana)
        # A control that was disabled loses the focus only at the next frame.
        ana.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
        expect(ana.locator(f":is({lands_on}):focus")).to_have_count(1)

    def attack(face, lands_on, arrows=0):
        tab_to("#no-bonus")
        for _ in range(arrows):
            ana.keyboard.press("ArrowDown")
        tab_to("[name=faces]")
        ana.keyboard.type(face)
        tab_to(".human", "Shift+Tab")
        enter(lands_on)

    attack("1", ".human[aria-disabled]")
    press(bob, bob.locator("#skip button"), ana)
    attack("", "[value=flattened]", arrows=2)
    enter(".human")
    press(bob, bob.locator("#skip button"), ana)
    attack("1", "#roll .primary", arrows=1)
    tab_to("[name=faces]", "Shift+Tab")
    ana.keyboard.type("6")
    enter("#roll input, #roll .primary")
    tab_to("[name=faces]", "Shift+Tab")
    ana.keyboard.type("5")
    enter("#pick button")
    enter(".human")
    said = heard()
    assert len(said) == moves(ana) == 9
    assert "Raté" in said[0]

    tap(bob.locator("#walkers li").last, "Retirer")
    expect(ana.locator("#whose-turn")).to_have_count(0)
    while not is_over(ana):
        enter("#fight button")
    expect(ana.locator("#again button")).to_be_focused()
    assert len(said + heard()) == moves(ana)  # Bob's leaving counts as a move, since it was his turn.


@pytest.mark.slow
def test_every_page_and_state_is_accessible_on_a_narrow_phone(new_page):
    page, guest = (new_page({"width": 320, "height": 640}) for _ in range(2))

    page.goto("/tetro/g/gone/")
    check_access(page)
    load(page, b"{}")
    expect(page.locator(".fault-box")).to_be_focused()
    check_access(page)
    load(page, deck_file.write(short_deck()))
    expect(page.locator("[name=own_deck]")).to_be_in_viewport()
    page.get_by_text("Comment jouer").click()
    check_access(page)
    start(page, recovery="hard")
    tap(page, "Jouer à plusieurs")
    page.locator("#join-here-name").fill("W" * 24)
    check_access(page)
    page.keyboard.press("Enter")
    expect(page.locator("#whose-turn")).to_be_visible()
    guest.goto(page.url)
    check_access(guest)
    tap(page, "Grimace", "radio")
    roll(page, "")
    check_access(page)
    press(page, page.locator("[value=flattened]"))
    tap(page, "Gifle", "radio")
    roll(page, "1")
    check_access(page)
    roll(page, "6", "#roll .primary")
    check_access(page)
    roll(page, "6 1", "#roll .primary")
    check_access(page)
    press(page, page.locator("#pick button").first)
    page.get_by_text("Demander un conseil").click()
    page.locator("[name=faces]").fill("9")
    page.locator(".human").first.click()
    expect(page.locator("#alert")).to_be_visible()
    check_access(page)
    page.keyboard.press("Escape")
    while not is_over(page):
        miss(page)
    check_access(page)
    tap(page, "Tous les coups", "link")
    check_access(page)
