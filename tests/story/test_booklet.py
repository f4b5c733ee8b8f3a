import base64
import io
import os

import pdfplumber
import pytest
from PIL import Image

from campaigns.powers import Effect, Gear, Power, Reach
from campaigns.words import Secondary
from characters import npc_cards
from characters.models import Character, Item
from core import pictures
from sessions.models import Mission
from sessions.moves import missions, preparation
from story import booklet
from story.models import Picture
from story.moves import writing
from tests.marks import slow
from tests.paper import check_margins, pages, sheets_with
from tests.support import JPEG, fresh, give, make, picture, set_house

pytestmark = pytest.mark.any_database


@pytest.fixture
def draft(game):
    game.do(preparation.draft, title="The Pie")
    return Mission.objects.get()


def npc(campaign, name, **fields):
    return make(campaign, name, is_npc=True, status="reserve", **fields)


def drawn(campaign, content):
    found = Picture.of_file(content)
    found.campaign = campaign
    found.save()
    return found


def pieces(game, mission, sort):
    (_scene, found), *_others = booklet.Booklet(game.campaign, fresh(mission)).scenes()
    return [piece for name, piece in found if name == sort]


def test_the_booklet_has_the_scenario_then_each_handout_on_a_sheet_of_its_own(gm, game, campaign, draft):
    cook = npc(campaign, "Cook", gm_notes="Fears walnuts")
    npc(campaign, "Stranger")
    campaign.dossiers.create(name="Map", gm_notes="It is a fake", picture=drawn(campaign, picture(size=(300, 1200))))
    campaign.dossiers.create(name="Letter", text="Dear *aunt* <b>")
    campaign.dossiers.create(name="Rumour", gm_notes="Nothing to hand out")
    campaign.items.create(name="Rolling pin", is_hidden=True)
    draft.clocks.create(name="Midnight")
    game.do(preparation.plan, mission=draft, name="Brawl", npcs=[cook], numbers=[2])
    text = "> The moon shines.\n\n[[Climb: Physique, Hard]] [[Map]] [[Letter]] [[Rumour]] [[Rolling pin]] [[Nobody]]"
    game.do(writing.add, mission=draft, title="The wall", text=text)

    response = gm.get(game.url("play:booklet", draft.pk), {"paper": "letter"})
    check_margins(response.content, "letter")
    texts = pages(response)
    for_gm = " ".join(text for text in texts if "GM ONLY" in text)
    wanted = ["The wall", "The moon shines.", "18 · 24 · 30 · 36", "Nobody", "Midnight", "Brawl", "Rolling pin"]
    assert [one for one in [*wanted, "Fears walnuts", "It is a fake", "Nothing to hand out"] if one not in for_gm] == []
    assert "Stranger" not in for_gm
    assert texts[-3:] == ["Map", "", "Letter Dear aunt <b>"]
    assert len(texts) % 2 == 1
    assert max(sheets_with(texts, "GM ONLY")) < (len(texts) - 3) // 2
    with pdfplumber.open(io.BytesIO(response.content)) as document:
        (image,) = document.pages[-3].images
    assert image["height"] / image["width"] == pytest.approx(4)
    assert image["height"] > 550


def test_thresholds_are_for_the_squad_that_will_play_or_that_set_out(game, campaign, draft):
    game.do(writing.add, mission=draft, text="[[Strength, Easy]] [[Cunning 12]]")
    assert [roll.thresholds for roll in pieces(game, draft, "roll")] == [[6, 8, 10, 12], [12]]
    make(campaign, "Ana")
    assert pieces(game, draft, "roll")[0].thresholds == [2]
    game.do(missions.start, draft=draft)
    make(campaign, "Late")
    assert pieces(game, draft, "roll")[0].thresholds == [2]


def test_a_name_is_marked_by_its_kind_and_follows_a_rename(game, campaign, draft):
    campaign.dossiers.create(name="Abbey", kind="place")
    game.do(writing.add, mission=draft, text="[[abbey]] [[Abbey|there]] [[Nobody]]")
    campaign.dossiers.update(name="Priory")
    found = [(one.words, one.kind) for one in pieces(game, draft, "name")]
    assert found == [("Priory", "Place"), ("there", "Place"), ("Nobody", "")]


def test_many_large_pictures_share_a_budget(game, campaign, draft, monkeypatch):
    noise = pictures.as_jpeg(Image.frombytes("L", (1200, 900), os.urandom(1200 * 900)))
    large = campaign.pictures.create(jpeg=noise, digest="a", width=1200, height=900)
    for name in "AB":
        campaign.dossiers.create(name=name, picture=large)
    game.do(writing.add, mission=draft, text="[[A]] [[B]]")
    monkeypatch.setattr(booklet, "PICTURES_SIZE", len(noise))
    sent = [base64.b64decode(url().partition(",")[2]) for _dossier, url in booklet.Booklet(campaign, draft).handouts()]
    assert sum(map(len, sent)) <= len(noise)
    width, height = Image.open(io.BytesIO(sent[0])).size
    assert width / height == pytest.approx(4 / 3, abs=0.01)


def test_a_scenario_too_long_to_print_is_refused_with_the_limit(gm, game, draft, monkeypatch):
    monkeypatch.setattr(booklet, "LONGEST_SCENARIO", 9)
    game.do(writing.add, mission=draft, text="0123456789")
    assert "10 characters, for a limit of 9" in gm.get(game.url("play:booklet", draft.pk)).text


def test_a_note_too_long_for_a_card_comes_after_the_cards(campaign):
    (card,) = npc_cards.cards([npc(campaign, "Cook", gm_notes="word " * 300, description="Floury")])
    assert card.further == ["notes"]
    assert card.here == ["description"]


def test_copies_share_a_card_unless_they_have_notes(campaign):
    guards = [npc(campaign, "Guard 1"), npc(campaign, "Guard 2"), npc(campaign, "Guard 3", gm_notes="A spy")]
    assert npc_cards.without_copies(guards) == [guards[0], guards[2]]


@pytest.mark.slow
@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_npcs_go_six_to_a_page_however_long_their_notes(gm, game, campaign, draft, paper):
    for number in range(12):
        give(npc(campaign, f"Cook {number}", gm_notes="Un mot de plus ici. " * (5 + 2 * number) + "¤"))
    game.do(writing.add, mission=draft, text=" ".join(f"[[Cook {number}]]" for number in range(12)))
    texts = pages(gm.get(game.url("play:booklet", draft.pk), {"paper": paper}))
    assert [text.count("Physical health") for text in texts[1:3]] == [6, 6]
    assert "".join(texts).count("¤") == 12


@pytest.mark.parametrize("paper", [slow("a4"), slow("letter")])
def test_an_empty_mission_prints_one_page(gm, game, draft, paper):
    response = gm.get(game.url("play:booklet", draft.pk), {"paper": paper})
    assert "No scene is written yet" in check_margins(response.content, paper)
    assert len(pages(response)) == 1


@pytest.mark.parametrize(("paper", "filler"), [slow("a4", "W"), slow("letter", "un mot long ")])
def test_every_field_at_its_limit_is_printed_to_its_last_letter(gm, game, campaign, draft, paper, filler):
    def text(limit, start=""):
        return (start + filler * limit)[: limit - 1] + "¤"

    def name(start):
        return text(50, start)[:-1] + "x"

    set_house(campaign, secondary_names={key: text(20, key[:3])[:-1] for key in Secondary.values})
    Mission.objects.update(title=text(80), objective=text(500), briefing=text(5000), gm_notes=text(10_000))
    power = Power("x", Effect.REROLL, 99, Reach.OTHER, 10, text(100))
    portrait = campaign.portraits.create(jpeg=JPEG)
    boss = npc(campaign, name("N"), description=text(5000), gm_notes=text(10_000), portrait=portrait, griffes=999_999)
    Character.objects.update(**dict.fromkeys(Secondary.values, 30))
    for _each in range(10):
        give(boss, Gear(name("G"), 0, 0, power))
    Item.from_gear(Gear(name("L"), 99, 999_999, power), campaign=campaign, is_hidden=True).save()
    wide = drawn(campaign, picture(size=(2400, 1800)))
    campaign.dossiers.create(name=name("D"), text=text(5000), gm_notes=text(10_000), picture=wide)
    campaign.dossiers.create(name=name("E"), text="line\n" * 100 + "¤")
    for number in range(12):
        draft.clocks.create(name=name(f"C{number}"), segments=12)
    game.do(preparation.plan, mission=draft, name=name("P"), npcs=[boss], numbers=[12], dice=200)
    marks = "".join(f"[[{name(start)}]] " for start in "NLDEP") + f"[[{text(200)}: Physique, Suicidal]]\n\n> "
    game.do(writing.add, mission=draft, title=text(80), text=text(20_000, marks))

    response = gm.get(game.url("play:booklet", draft.pk), {"paper": paper})
    the_mission, the_npc, the_loot, the_dossiers, the_scene = 4, 12, 1, 5, 3
    expected = the_mission + the_npc + the_loot + the_dossiers + the_scene
    assert check_margins(response.content, paper).count("¤") == expected
