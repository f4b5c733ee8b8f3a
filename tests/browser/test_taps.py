"""A tap, or Enter, does what was meant, and the page says what became of it."""

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import PHONE
from tests.browser.steps import look, member, open_sheet, post, settled, tap


def stop_the_clock(page, in_sight):
    """However slow the machine, taps then follow each other at once. Returns how to let time pass."""
    in_sight.scroll_into_view_if_needed()
    page.evaluate("window.now = performance.now() + 1000; performance.now = () => now; 0")
    return lambda ms: page.evaluate(f"now += {ms}")


def touch(control):
    """A finger's tap: no pointer travels to it, and its `detail` is 1, as on iOS."""
    control.scroll_into_view_if_needed()
    box = control.bounding_box()
    middle = {"clientX": box["x"] + box["width"] / 2, "clientY": box["y"] + box["height"] / 2}
    control.dispatch_event("pointerdown", {"pointerType": "touch", **middle})
    control.dispatch_event("click", {"detail": 1})
    settled(control.page)


def test_a_button_that_has_just_appeared_ignores_the_tap_then_obeys(gm_afield):
    page = gm_afield(PHONE)
    wait, settle = stop_the_clock(page, page.locator("#throw")), page.locator("#settle-button")
    touch(page.locator("#throw"))
    wait(250)
    touch(settle)
    expect(settle).to_be_visible()
    wait(250)
    touch(settle)
    expect(page.locator(".entry-roll")).to_have_count(1)
    wait(250)
    touch(difficulty := page.get_by_role("radio", name="Suicidaire"))
    expect(difficulty).not_to_be_checked()


@pytest.mark.slow
def test_the_tap_that_follows_a_drawers_opening_is_ignored(gm_afield):
    page = gm_afield(PHONE)
    opener = page.locator("[popovertarget=fate1]").first
    wait = stop_the_clock(page, opener)
    touch(opener)
    wait(250)
    touch(page.get_by_role("button", name="Enregistrer le décès"))
    expect(page.locator("#fate1")).to_be_visible()


def test_a_button_that_stayed_obeys_a_quick_second_click(gm_afield):
    page = gm_afield()
    stop_the_clock(page, member(page, "Ana"))
    gauge = member(page, "Ana").locator(".track-physical b")
    full = int(gauge.inner_text())
    for button, left in [("#physical-down1", full - 2), ("#undo-last", full)]:
        page.locator(button).hover()
        for count in (1, 2):
            page.mouse.down(click_count=count)
            page.mouse.up(click_count=count)
            settled(page)
        expect(gauge).to_have_text(str(left))


@pytest.mark.slow
def test_a_second_click_on_undo_counts_even_before_the_first_is_answered(gm_afield):
    page, held = gm_afield(), []
    for _die in range(2):
        post(page, "moves/move-dice", to_pot=-1)
    expect(page.locator("#pot-squad")).to_have_text("14")
    stop_the_clock(page, page.locator("#undo-last"))
    page.route("**/moves/undo/", lambda route: held.append(route), times=1)
    page.locator("#undo-last").dblclick()
    held[0].continue_()
    expect(page.locator("#pot-squad")).to_have_text("16")


@pytest.mark.slow
def test_a_double_tap_on_a_sheet_spends_one_use(gm_afield):
    page = gm_afield(PHONE)
    open_sheet(page, "Ana")
    ladle = page.locator("li", has_text="Louche du Courroux")
    wait = stop_the_clock(page, ladle)
    for _tap in range(2):
        touch(ladle.get_by_role("button", name="Utiliser"))
        wait(250)
    expect(ladle.locator(".box.full")).to_have_count(2)


@pytest.mark.slow
def test_a_double_tap_deals_a_rounds_damage_once(gm_afield):
    page = gm_afield()
    post(page, "moves/improvise", name="Garde", number=1, score=2)
    post(page, "moves/throw-round", characteristic="strength", npc_characteristic="strength", npc_faces="11")
    tap(page, "Valider")
    wound = page.get_by_role("button", name="Garde −1", exact=True)
    wait = stop_the_clock(page, wound)
    for pause, left in [(500, "3/4"), (1000, "3/4"), (0, "2/4")]:
        touch(wound)
        wait(pause)
        expect(page.locator(".losers")).to_contain_text(left)


@pytest.mark.slow
def test_a_double_click_on_a_plain_form_sends_it_once(new_page):
    page, sent = new_page(), []
    page.goto("/accounts/signup/")
    page.route("**/accounts/signup/", lambda route: sent.append(route) or route.fulfill(status=204))
    for name in ("username", "password1", "password2"):
        page.locator(f"[name={name}]").fill("un-long-secret")
    wait = stop_the_clock(page, button := page.get_by_role("button", name="Créer le compte"))
    for pause, count in [(300, 1), (1000, 1), (0, 2)]:
        button.click()
        page.wait_for_timeout(200)
        wait(pause)
        assert len(sent) == count


def test_enter_rolls_only_dice_that_were_typed(gm_afield):
    page = gm_afield()
    for field, text in [("#description", "Sauter"), ("#threshold", "12")]:
        page.locator(field).fill(text)
        page.locator(field).press("Enter")
        settled(page)
        expect(page.locator("#throw")).to_be_focused()
    page.locator("#faces").fill("3" * 8)
    page.locator("#description").press("Enter")
    expect(page.locator("#verdict")).to_contain_text("24 contre 12")


def test_the_armourys_panel_stays_on_its_item_when_the_list_changes(gm_afield):
    page = gm_afield()
    page.goto("/c/jeudi/armoury/")
    page.locator("#search").fill("chaussettes")
    expect(page.locator("#stock > li")).to_have_count(1)
    tap(page, "Offrir")
    drawer = page.locator(".drawer:popover-open")
    tap(drawer, "Offrir")
    expect(drawer.locator("h2")).to_contain_text("Chaussettes")


@pytest.mark.slow
def test_a_tap_on_a_silent_line_shows_that_it_waits_and_is_sent_once(gm_afield):
    page, held = gm_afield(PHONE), []
    page.clock.install()
    page.route("**/moves/throw/", lambda route: held.append(route))
    for _tap in range(2):
        page.locator("#throw").click()
    expect(page.locator("#throw")).to_have_attribute("aria-busy", "true")
    page.clock.fast_forward(2000)
    expect(page.locator("#alert")).to_contain_text("En attente du serveur")
    look(page, "waiting")
    held[0].continue_()
    settled(page)
    expect(page.locator("#alert")).to_be_hidden()
    assert len(held) == 1


def test_no_answer_is_said_below_the_navigation_until_the_page_has_caught_up(gm_afield):
    page = gm_afield(PHONE)
    page.context.set_offline(True)
    tap(page, "Lancer")
    page.evaluate("scrollTo(0, 0)")
    look(page, "offline")
    navigation = page.locator(".top").bounding_box()
    for warning in ("#alert", "#offline"):
        assert page.locator(warning).bounding_box()["y"] >= navigation["height"], warning
    page.context.set_offline(False)
    expect(page.locator("#alert")).to_be_hidden()


@pytest.mark.slow
def test_a_refusal_goes_once_its_form_has_gone_and_not_before(gm_afield):
    page = gm_afield()
    page.clock.install()
    page.locator("#faces").fill("6")
    tap(page, "Lancer")
    post(page, "moves/note", text="Ailleurs")
    expect(page.locator("#log")).to_contain_text("Ailleurs")
    page.clock.fast_forward(5000)
    expect(page.locator("#alert")).to_be_visible()
    post(page, "moves/throw", characteristic="strength", threshold=9)
    expect(page.locator("#alert")).to_be_hidden()


@pytest.mark.slow
def test_an_upload_is_given_longer_than_a_move(gm_afield):
    gm = gm_afield()
    gm.goto("/c/jeudi/characters/1/")
    gm.evaluate(
        """addEventListener("htmx:beforeSend", ({ detail: { requestConfig, xhr } }) => {
        if (requestConfig.verb === "post") window.patience = xhr.timeout })"""
    )
    tap(gm, "Portrait")
    gm.locator("#picture").set_input_files({"name": "a.jpg", "mimeType": "image/jpeg", "buffer": bytes(3_000_000)})
    tap(gm.locator("#portrait"), "Enregistrer")
    assert gm.evaluate("patience") > 300_000
