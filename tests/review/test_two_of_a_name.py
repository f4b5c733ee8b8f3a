"""Counts, prizes and links follow a character through renames and namesakes."""

from pathlib import Path

import pytest

from campaigns.access import Role, Viewer
from review.debrief import debrief
from sessions.moves import deaths, health, missions, npcs, sheets
from tests.support import Game, make
from transfer.campaign_file import import_campaign

# The same play as below, exported by release 1.0.0.
OLD_FILE = Path(__file__).with_name("namesakes-1.0.0.json")


def play(game):
    def rename(character, name):
        game.do(sheets.edit, character=character, values={"name": name})

    ana, bob, cid = (make(game.campaign, name) for name in ("Anna", "Bob", "Cid"))
    game.do(missions.start, title="Cheese")
    game.roll(ana, faces="663")
    rename(ana, "Ana")
    game.roll(ana, faces="633")
    game.roll(bob, faces="661")
    for character, name in [(bob, "X"), (cid, "Bob"), (bob, "Cid")]:
        rename(character, name)
    game.roll(cid, faces="113")
    request, heir = game.request(game.kill(ana)), make(game.campaign, "Ana", status="reserve")
    game.do(deaths.arrive, request=request, newcomer=heir)
    game.roll(heir, faces="633")
    game.do(npcs.improvise, name="Cid", number=1, score=2)
    game.do(health.adjust, character=game.campaign.characters.get(is_npc=True), track="physical", points=-3)
    game.do(health.adjust, character=cid, track="physical", points=-1)
    return game


@pytest.fixture(params=["played today", "written by 1.0.0"])
def played(request, game, owner):
    return play(game) if request.param == "played today" else Game(import_campaign(OLD_FILE.read_bytes(), owner))


def test_each_has_one_row_in_the_numbers_under_todays_name(gm, played):
    rows = gm.get(played.url("play:numbers")).context["numbers"].attendance
    assert [row[:3] for row in rows] == [("Ana (1)", 2, 2), ("Ana (2)", 1, 0), ("Bob", 1, 4), ("Cid", 1, 4)]


def test_each_prize_goes_to_whoever_earned_it(played):
    found = debrief(Viewer(played.campaign, Role.OWNER), played.mission)
    assert found["awards"][:3] == [
        ("Golden Shovel", "Bob", "2 dice buried"),
        ("Order of the Resurrection", "Ana (1)", "3 sixes rolled"),
        ("Honorary Doormat", "Bob", "1 point of health lost"),
    ]
    assert found["squad"] == ["Ana (1)", "Cid", "Bob"]
    assert found["newcomers"] == ["Ana (2)"]


def test_the_log_of_one_character_keeps_the_names_of_the_day(gm, played):
    first = played.campaign.characters.first()
    rolls = gm.get(played.url("play:log"), {"character": first.pk, "kind": "roll"}).context["entries"]
    assert [line.facts.participants[0].name.name for line in rolls] == ["Ana", "Anna"]


def test_an_npc_with_a_characters_name_still_hides_its_health(gm, played):
    page = gm.get(played.url("play:phone")).text
    assert "Cid takes a hit." in page
    assert "Bob loses 1 physical health (3/4)." in page
