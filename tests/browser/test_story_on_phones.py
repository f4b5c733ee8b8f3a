"""Handouts, whispers and the pause card, on a player's phone and laptop."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser import access
from tests.browser.conftest import PHONE
from tests.browser.stages import prose
from tests.browser.steps import look, post, tap, taps_at_most

pytestmark = pytest.mark.slow

FILE_A_MAP = """
from campaigns.models import Campaign
from tests.browser.stages import Game, filed
game = Game(Campaign.objects.get())
filed(game, (2400, 1600), "Trouvé dans la poche du baron.")
game.mission.clocks.create(name="Les gardes s’éveillent", segments=6, filled=2, is_public=True)
"""


@pytest.fixture
def table(gm_afield, new_page, site):
    gm, ana = gm_afield(), new_page(PHONE)
    gm.goto("/c/jeudi/people/")
    ana.goto(urlsplit(gm.locator(".address").first.inner_text()).path)
    ana.get_by_label("Votre nom").fill("Camille")
    tap(ana, "Prendre place")
    site.run("shell", "-c", FILE_A_MAP)
    post(gm, "moves/seat", character=1, seat=1)
    expect(ana.locator("#seat")).to_contain_text("Ana")
    return gm, ana


def is_uncovered(locator):
    return locator.evaluate(
        """(one) => { const { x, y, width, height } = one.getBoundingClientRect();
        return one.contains(document.elementFromPoint(x + width / 2, y + height / 2)) }"""
    )


def test_what_is_shown_comes_into_sight_and_leaves_the_dice_within_reach(table):
    gm, ana = table
    heard = access.listen(ana)
    ana.locator("#recent").scroll_into_view_if_needed()
    post(gm, "moves/show-passage", text=prose(2000))
    expect(ana.locator(".exhibit")).to_be_in_viewport()
    assert len(heard()) == 1
    look(ana, "phone-passage")
    post(gm, "moves/show-dossier", dossier=1, seats=1)
    expect(ana.locator(".plate")).to_be_in_viewport(ratio=1)
    look(ana, "phone-picture")
    assert access.faults(ana) == []

    post(gm, "moves/whisper", text=prose(500), seat=1)
    post(gm, "moves/throw", characteristic="strength", threshold=9, call=1)
    expect(ana.locator("#pending")).to_be_in_viewport()
    assert is_uncovered(ana.locator("#pending"))
    look(ana, "phone-call")
    assert access.faults(ana) == []
    with taps_at_most(ana, 1):
        tap(ana, "J’y vais")
    assert is_uncovered(ana.locator(".pause-button"))


def test_a_picture_opens_whole_and_stays_zoomed_through_an_update(table):
    gm, ana = table
    post(gm, "moves/show-dossier", dossier=1)
    tap(ana, "Ouvrir l’image")
    picture = ana.locator(".loupe img")
    expect(picture).to_be_in_viewport(ratio=1)
    look(ana, "phone-whole")
    assert access.faults(ana, ".drawer:popover-open") == []
    whole = picture.bounding_box()["width"]
    ana.locator(".loupe").click()
    assert picture.bounding_box()["width"] == pytest.approx(2 * whole, rel=0.1)
    tap(ana, "×4", "radio")
    post(gm, "moves/throw", characteristic="strength", threshold=9)
    expect(ana.locator("#verdict")).to_be_attached()
    assert picture.bounding_box()["width"] == pytest.approx(4 * whole, rel=0.1)
    post(gm, "moves/pause")
    expect(picture).to_be_hidden()


def test_a_whisper_survives_updates_while_it_is_typed_and_gets_its_answer(table):
    gm, ana = table
    field = ana.locator("#whisper-text")
    tap(ana, "Aparté", "link")
    ana.keyboard.type("Je vole la")
    post(gm, "moves/show-dossier", dossier=1)
    post(gm, "moves/whisper", text="Oui ?", seat=1)
    post(gm, "moves/throw", characteristic="strength", threshold=9, call=1)
    expect(ana.locator("#turn")).to_be_visible()
    ana.keyboard.type(" clé")
    expect(field).to_have_value("Je vole la clé")
    expect(field).to_be_in_viewport()
    look(ana, "phone-typing")
    ana.keyboard.press("Enter")
    expect(ana.locator("#whispers-sent")).to_contain_text("Je vole la clé")
    expect(field).to_have_value("")
    expect(ana.locator("#answers")).to_have_count(0)

    post(gm, "moves/whisper", text="Elle mord.", seat=1)
    expect(ana.locator("#answers")).to_be_in_viewport(ratio=1)
    tap(ana, "Ranger")
    expect(ana.locator("#answers")).to_have_count(0)


def test_other_pages_tell_of_what_has_not_been_seen_and_can_raise_the_pause_card(table):
    gm, ana = table
    tap(ana, "Journal", "link")
    post(gm, "moves/show-dossier", dossier=1)
    tap(ana, "Le MJ montre quelque chose", "link")
    expect(ana.locator(".plate")).to_be_visible()
    tap(ana, "Tout ce qu’on vous a montré", "link")
    with taps_at_most(ana, 1):
        tap(ana, "Pause")
    expect(ana.locator("#summons")).to_have_text("Quelqu’un demande une pause. Personne n’a à dire qui, ni pourquoi.")
    look(ana, "phone-elsewhere")
    assert access.faults(ana) == []
    tap(ana, "Table", "link")
    expect(ana.locator("#pause-card")).to_be_in_viewport(ratio=1)
    look(ana, "phone-pause")
    post(gm, "moves/resume")
    expect(ana.locator("#pause-card")).to_have_count(0)
    tap(ana, "Pause")
    expect(ana.get_by_role("alert").filter(has_text="une pause")).to_have_count(1)


def test_a_laptop_shows_the_sheet_the_dice_and_the_squad_side_by_side(table):
    gm, ana = table
    ana.set_viewport_size({"width": 1366, "height": 768})
    post(gm, "moves/show-dossier", dossier=1)
    expect(ana.locator(".plate")).to_be_in_viewport(ratio=1)
    ana.locator(".plate img").evaluate("(image) => image.decode()")
    look(ana, "laptop-picture")
    post(gm, "moves/throw", characteristic="strength", threshold=9)
    for part in ("#own1 .who", "#verdict", "#company", "#clocks", ".pause-button"):
        expect(ana.locator(part)).to_be_in_viewport(ratio=1)
    assert access.faults(ana) == []
    look(ana, "laptop-dice")
