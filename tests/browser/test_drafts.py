"""What is typed stays until it is saved or dropped."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import LAN_NAME, PHONE
from tests.browser.steps import log_of, look, post, tap

TABLE, OFFICE, RULES = "/c/jeudi/table/", "/c/jeudi/", "/c/jeudi/rules/"
BUILDER, ANA = "/c/jeudi/characters/new/", "/c/jeudi/characters/1/edit/"


def notice(page):
    return page.locator(".draft-notice")


def other_tab(page, path):
    tab = page.context.new_page()
    tab.goto(path)
    return tab


def log_in(page, name="mj"):
    page.locator("[name=username]").fill(name)
    page.locator("[name=password]").fill("un long secret")
    tap(page, "Se connecter")


def test_house_rules_survive_a_link_and_their_review_until_they_are_applied(gm_afield):
    page = gm_afield()
    page.goto(RULES)
    page.locator("#id_strength").fill("Muscle  ")  # The server trims it: what it stores is not what was typed.
    tap(page, "Armurerie", "link")
    page.go_back()
    expect(page.locator("#id_strength")).to_have_value("Muscle  ")
    expect(page.locator("#example-limits")).to_contain_text("Muscle")
    look(page, "draft-rules")
    tap(page, "Vérifier")
    page.goto(RULES)
    expect(notice(page)).to_be_visible()
    tap(page, "Vérifier")
    tap(page, "Appliquer")
    expect(page.locator("#id_strength")).to_have_value("Muscle")
    expect(notice(page)).to_have_count(0)


@pytest.mark.slow
def test_leaving_the_rules_as_they_are_drops_their_draft(gm_afield):
    page = gm_afield()
    page.goto(RULES)
    page.locator("#id_strength").fill("Muscle")
    tap(page, "Vérifier")
    page.locator("[data-drops-draft]").click()
    expect(page.locator("#id_strength")).to_have_value("")


@pytest.mark.slow
def test_a_rolled_build_survives_the_network_and_a_refusal_but_not_being_saved(gm_afield):
    page = gm_afield(PHONE)
    page.goto(BUILDER)
    page.locator("#roll-all").click()
    expect(page.locator("#id_name")).not_to_have_value("")
    page.locator("#id_name").fill("Ana")
    page.route(f"**{BUILDER}", lambda route: route.abort(), times=1)
    with page.expect_event("framenavigated"):
        page.locator(".tally button").click()
    page = other_tab(page, BUILDER)
    expect(page.locator("#id_name")).to_have_value("Ana")
    look(page, "draft-builder")
    tap(page, "Enrôler")
    expect(page.locator(".faults li")).to_have_count(1)  # The name is taken, but the rolled scores are there.
    page.goto(BUILDER)
    page.locator("#id_name").fill("Eve")
    tap(page, "Enrôler")
    expect(page).to_have_url(TABLE)
    page.goto(BUILDER)
    expect(page.locator("#id_name")).to_have_value("")


@pytest.mark.slow
def test_a_restored_edit_still_conflicts_with_what_was_saved_meanwhile(gm_afield, new_page):
    page = gm_afield()
    elsewhere = new_page(storage_state=page.context.storage_state())
    for one, text in [(page, "Mienne"), (elsewhere, "Sienne")]:
        one.goto(ANA)
        one.locator("#id_description").fill(text)
    tap(elsewhere, "Enregistrer")
    page.goto(ANA)
    tap(page, "Enregistrer")
    expect(page.locator(".errorlist")).to_contain_text("Sienne")
    page.goto(ANA)
    tap(page, "Enregistrer")  # Again, having seen the conflict.
    expect(page.locator(".markdown")).to_contain_text("Mienne")


@pytest.mark.slow
def test_a_note_is_marked_in_its_closed_drawer_and_is_gone_once_dropped_or_saved(gm_afield):
    page = gm_afield(PHONE)
    text = page.locator("#note-text")
    tap(page, "Note")
    text.fill("À jeter")
    page.reload()
    expect(page.locator(".has-draft")).to_have_attribute("popovertarget", "notes")
    tap(page, "Note")
    post(page, "moves/move-dice", to_pot=-1)
    expect(page.locator("#pot-squad")).to_have_text("15")
    look(page, "draft-note")
    tap(page, "Abandonner le brouillon")
    expect(text).to_have_value("")
    page.reload()
    expect(text).to_have_value("")
    tap(page, "Note")
    text.fill("À garder")
    page.locator("#note .primary").click()
    expect(text).to_be_hidden()
    page.reload()
    expect(text).to_have_value("")


def test_what_is_attempted_outlasts_another_gms_roll_but_typed_dice_do_not(gm_afield):
    page = gm_afield()
    page.locator("#description").fill("Crocheter")
    page.locator("#faces").fill("666")
    post(page, "moves/throw", characteristic="strength", threshold=9)
    tap(page, "Valider")
    expect(page.locator("#description")).to_have_value("Crocheter")
    expect(page.locator("#faces")).to_have_value("")
    look(page, "draft-draw")
    tap(page, "Lancer")
    tap(page, "Valider")
    expect(page.locator("#description")).to_have_value("")


@pytest.mark.slow
def test_a_note_whose_answer_was_lost_is_not_logged_twice(gm_afield, site):
    page = gm_afield()
    tap(page, "Note")
    page.locator("#note-text").fill("Une fois")
    page.route("**/moves/note/", lambda route: (route.fetch(), route.abort()), times=1)
    tap(page, "Ajouter au journal")
    page.reload()
    tap(page, "Note")
    tap(page, "Ajouter au journal")
    assert [entry["kind"] for entry in log_of(site)].count("note") == 1


@pytest.mark.slow
def test_a_briefing_outlasts_the_log_in_for_its_author_alone(gm_afield):
    page = gm_afield()
    page.goto("/c/jeudi/missions/1/scenario/")
    page.locator("#mission-briefing").fill("Le pont")
    page.context.clear_cookies(name="trash_session")
    page.locator("#edit-mission-form .primary").click()
    page.wait_for_url("**/login/**")
    log_in(page)
    expect(page.locator("#mission-briefing")).to_have_value("Le pont")
    assert "secret" not in page.evaluate("JSON.stringify(localStorage)")


@pytest.mark.slow
def test_a_deck_outlasts_a_faulty_file(new_page):
    page = new_page()
    page.goto("/tetro/deck/")
    page.locator("[name=place0-name]").fill("Le gué")
    page.locator("[type=file]").set_input_files({"name": "d.json", "mimeType": "application/json", "buffer": b"{"})
    tap(page, "Charger le fichier")
    expect(page.locator(".fault-box")).to_be_visible()
    expect(page.locator("[name=place0-name]")).to_have_value("Le gué")


@pytest.mark.slow
@pytest.mark.lan
def test_on_plain_http_a_seat_gets_its_own_draft_and_not_another_seats(gm_afield, new_page, site):
    gm = gm_afield()
    gm.goto("/c/jeudi/people/")
    invitation = urlsplit(gm.locator(".address").first.inner_text()).path
    phone = new_page(PHONE, base_url=f"http://{LAN_NAME}:{site.port}")
    for name in ("Léa", "Max"):
        phone.context.clear_cookies()
        phone.goto(invitation)
        expect(phone.get_by_label("Votre nom")).to_have_value("")
        phone.get_by_label("Votre nom").fill(name)
        tap(phone, "Prendre place")
        phone.goto(BUILDER)
        expect(phone.locator("#id_name")).to_have_value("")
        phone.locator("#id_name").fill(f"Gobelin de {name}")
        phone.reload()
        expect(phone.locator("#id_name")).to_have_value(f"Gobelin de {name}")


def test_a_long_paste_stays_with_a_counter_and_the_refusal_says_by_how_much(gm_afield):
    page = gm_afield(PHONE)
    page.locator("#description").focus()
    page.keyboard.insert_text("é" * 230)
    post(page, "moves/move-dice", to_pot=-1)
    expect(page.locator("#pot-squad")).to_have_text("15")
    expect(page.locator(".counter")).to_have_text("230 / 200 · 30 de trop")
    tap(page, "Lancer")
    expect(page.locator("#alert")).to_contain_text("30 caractères de trop")
    look(page, "counter")
    page.locator("#description").fill("Court")
    expect(page.locator(".counter")).to_have_count(0)
