"""A GM and two phones, on plain HTTP under a name that is not localhost, as on a local network."""

import time
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import LAN_NAME, PHONE
from tests.browser.steps import log_of, look, member, post, tap, taps_at_most

pytestmark = pytest.mark.lan


@pytest.fixture
def table(gm_afield, new_page, site):
    gm = gm_afield()
    gm.goto("/c/jeudi/people/")
    invitation = urlsplit(gm.locator(".address").first.inner_text()).path
    phones = []
    for number, character in enumerate(["Ana", "Bob"], 1):
        phones.append(new_page(PHONE, base_url=f"http://{LAN_NAME}:{site.port}"))
        phones[-1].goto(invitation)
        phones[-1].get_by_label("Votre nom").fill(f"Place {number}")
        tap(phones[-1], "Prendre place")
        gm.reload()
        tap(gm.locator(f"#seat{number}"), "Personnage")
        tap(gm, character)
        expect(phones[-1].locator("#seat")).to_contain_text(character)
    assert phones[0].evaluate("isSecureContext") is False
    gm.goto("/c/jeudi/table/")
    return gm, *phones


def call(gm):
    tap(gm, "Force", "radio")
    tap(gm, "Appeler les joueurs")


def test_typing_survives_another_players_roll(table):
    gm, ana, bob = table
    call(gm)
    with taps_at_most(ana, 1):
        tap(ana, "Je passe")
        expect(ana.locator(".answers")).to_contain_text("Vous passez")
    for phone in (bob, ana):
        with taps_at_most(phone, 1):
            tap(phone, "J’y vais")
    tap(gm, "Distribuer les dés")
    tap(gm, "Note")
    fields = [ana.get_by_label("Vrais dés"), gm.locator("#note-text")]
    for field in fields:
        field.press_sequentially("64")
        field.press("ArrowLeft")
    tap(bob, "Lancer 3 dés")
    for field in fields:
        expect(field.page.locator("#log")).to_contain_text("Bob a lancé")
        expect(field).to_be_focused()
        field.page.keyboard.type("5")
        expect(field).to_have_value("654")
    tap(ana, "Lancer 3 dés")
    tap(ana, "Crise de hargne")
    expect(gm.locator("#hand-of1 .thrown")).to_contain_text("6 5 4")
    expect(bob.locator("#side1 .hands")).to_contain_text("+3")


@pytest.mark.slow
def test_a_phone_that_was_offline_says_so_then_catches_up_exactly(table, site):
    gm, ana, _bob = table
    ana.context.set_offline(True)
    expect(ana.locator("#offline")).to_be_visible()
    for number in range(20):
        gm.locator("#description").fill(f"Essai {number}")
        gm.locator("#faces").fill("3" * 8)
        tap(gm, "Lancer")
        tap(gm, "Valider")
    expect(ana.locator(".entry-roll")).to_have_count(0)
    ana.context.set_offline(False)
    expect(ana.locator(".entry-roll .entry-body > p > b")).to_have_text(
        [f"Essai {number}" for number in range(19, -1, -1)]
    )
    expect(ana.locator("#offline")).to_be_hidden()


@pytest.mark.slow
def test_a_restart_in_the_middle_of_an_action_loses_nothing(table, site, new_page):
    gm, ana, bob = table
    call(gm)
    tap(gm, "Distribuer à tous")
    ana.get_by_label("Vrais dés").fill("612")
    tap(ana, "Lancer 3 dés")
    state, url = ana.context.storage_state(), ana.url
    site.stop()
    assert "Cancel" not in site.log, "open streams held the server up"
    expect(bob.locator("#offline")).to_be_visible()
    site.start("--lan")
    ana = new_page(PHONE, storage_state=state)
    ana.goto(url)
    expect(ana.locator(".hands > li").first).to_contain_text("6 1 2")
    expect(ana.locator("#pot-squad")).to_have_text("4")
    expect(ana.locator("#seat")).to_contain_text("Ana")
    tap(bob, "Lancer 3 dés")
    tap(gm, "Lancer le reste")
    tap(gm, "Valider")
    expect(ana.locator(".entry-roll")).to_have_count(1)
    assert log_of(site)[-1]["faces"][:3] == [6, 1, 2]


@pytest.mark.slow
def test_two_players_reach_for_the_last_dice_and_every_screen_shows_one_order(table, new_page):
    gm, ana, bob = table
    gm.goto("/c/jeudi/people/")
    screen = new_page()
    screen.goto(urlsplit(gm.locator("#screen-link").inner_text()).path)
    post(gm, "moves/move-dice", to_pot=-12)
    gm.goto("/c/jeudi/table/")
    call(gm)
    moment = time.time() * 1000 + 1000
    for phone in (ana, bob):
        phone.locator(".turn button.primary").evaluate(
            "(button, at) => setTimeout(() => button.click(), at - Date.now())", moment
        )
    expect(gm.locator(".hands > li > b")).to_have_count(2)
    order = gm.locator(".hands > li > b").all_inner_texts()
    for page in (gm, ana, bob, screen):
        expect(page.locator(".hands > li > b")).to_have_text(order)
        assert [hand.locator(".die").count() for hand in page.locator(".hands > li").all()] == [3, 1]
    tap(gm, "Annuler l’action")
    tap(member(gm, "Cid"), "Dégâts, mort ou absence")
    tap(gm, "Enregistrer le décès")
    expect(screen.locator(".news")).to_contain_text("Cid")


@pytest.mark.slow
def test_a_link_gives_back_a_seat_lost_with_the_cookies_and_a_removed_seat_is_cut_off(table):
    gm, ana, bob = table
    ana.context.clear_cookies()
    ana.reload()
    expect(ana.get_by_text("Pas besoin de compte")).to_be_visible()
    gm.goto("/c/jeudi/people/")
    tap(gm.locator("#seat1"), "Autre téléphone")
    ana.goto(urlsplit(gm.locator("#return1 .address").inner_text()).path)
    tap(ana, "Reprendre ma place")
    expect(ana.locator("#seat")).to_contain_text("Ana")
    post(gm, "people/seats/2/remove")
    expect(bob.get_by_text("Le MJ vous a retiré votre place")).to_be_visible()


def test_a_secret_never_crosses_a_players_stream(table):
    gm, ana, _bob = table
    ana.evaluate("""() => {
        window.got = '';
        const stream = new EventSource(`${offline.dataset.stream}&release=${document.body.dataset.release}`);
        stream.addEventListener('page', (event) => got += event.data);
    }""")
    mark = "CONFIDENTIEL"
    for subject in ("campaign-1", "mission-1", "session-1", "character-1"):
        post(gm, "moves/gm-notes", subject=subject, gm_notes=mark)
    post(gm, "moves/free-roll", dice=2, description=mark, secret=1)
    post(gm, "moves/note", text=mark, secret=1)
    post(gm, "moves/note", text="Au grand jour")
    expect(ana.locator("#log")).to_contain_text("Au grand jour")
    expect(gm.locator("#log")).to_contain_text(mark)
    ana.wait_for_function("() => got.includes('Au grand jour')")
    assert mark not in ana.evaluate("got")


@pytest.mark.slow
def test_the_gm_sees_who_is_connected_and_a_phone_whose_stream_is_held_back_plays_on(table):
    gm, ana, bob = table
    online = gm.locator("#attendance .presence:has(.on) bdi")
    expect(online).to_have_text(["Place 1", "Place 2"])
    bob.close()
    ana.route(lambda url: "/stream/" in url and "held=" not in url, lambda route: None)
    ana.reload()
    call(gm)
    tap(ana, "J’y vais")
    expect(online).to_have_text(["Place 1"], timeout=30_000)
    look(gm, "attendance")
    tap(gm, "Distribuer les dés")
    expect(ana.get_by_label("Vrais dés")).to_be_visible()
    expect(ana.locator("#offline")).to_be_hidden()
    gm.goto("/c/jeudi/people/")
    expect(gm.locator("#seats .presence")).to_have_text(["en ligne", "hors ligne"], use_inner_text=True)
    look(gm, "attendance-people")
