"""An entry's class says what players see of it, on every road."""

import json

import pytest
from django.test import Client

from sessions.engine.facts import Facts
from sessions.moves import deaths, health, missions, notes, npcs
from sessions.moves.undo import undo
from tests.support import text_of
from tests.table.listening import as_screen, as_seat, pushed


def roads(game, phone):
    urls = [game.url(f"play:{name}") for name in ("phone", "log", "jsonl", "csv", "md")]
    urls.append(game.url("play:replay", game.mission.sessions.first().pk) + "?step=99")
    seen = {url: text_of(phone.get(url)) for url in urls}
    seen["screen"] = Client().get(game.campaign.screen_path).text
    return seen | pushed(as_seat(phone.seat), as_screen(game.campaign))


def found_by(client, game, words):
    return [line.kind for line in client.get(game.url("play:log"), {"q": words}).context["entries"]]


def exported(client, game):
    return [json.loads(line) for line in text_of(client.get(game.url("play:jsonl"))).splitlines()]


@pytest.fixture
def ogre(afield):
    """With 23 in everything and so 25 health, which no other figure at this table has."""
    afield.do(npcs.improvise, name="Ogre", number=1, score=23)
    return afield.campaign.characters.get(name="Ogre")


def test_players_learn_that_an_npc_was_hurt_and_no_figure(gm, afield, phones, ogre):
    afield.do(health.adjust, character=ogre, track="physical", points=-1)
    seen = roads(afield, phones[0])
    assert [road for road, text in seen.items() if "24/25" in text] == []
    assert "Ogre takes a hit." in seen["screen"]
    assert (
        exported(phones[0], afield)[-1].items()
        >= {"hurt": True, "before": None, "after": None, "maximum": None}.items()
    )
    assert found_by(phones[0], afield, "24/25") == []
    assert found_by(gm, afield, "24/25") == ["health"]
    afield.undo()
    assert [road for road, text in roads(afield, phones[0]).items() if "24/25" in text] == []


def test_players_see_an_npcs_dice_and_not_its_score(gm, afield, phones, squad, ogre):
    gm.post(afield.url("show_odds"), {"show": 1})
    afield.round(squad[0], call=True)
    assert "4 of 23" in gm.get(afield.url("play:table")).text
    assert "Ogre&nbsp;×4" in phones[0].get(afield.url("play:phone")).text
    afield.undo()
    call, undone = exported(phones[0], afield)[-2:]
    assert call["npcs"]["participants"] == [{"name": "Ogre", "score": None, "dice": 4}]
    assert undone["target"]["npcs"] == call["npcs"]
    assert exported(gm, afield)[-2]["npcs"]["participants"][0]["score"] == 23


SLIPS = {
    "note": lambda game, ana: game.do(notes.note, text="Oops"),
    "comment": lambda game, ana: game.do(notes.comment, entry=game.roll(ana), text="Oops"),
    "free roll": lambda game, ana: game.do(notes.free_roll, dice=1, description="Oops"),
    "roll": lambda game, ana: game.roll(ana, description="Oops"),
    "death": lambda game, ana: game.do(deaths.die, character=ana, cause="Oops", epitaph="Oops"),
    "orders": lambda game, ana: game.do(missions.edit, mission=game.mission, title="Cheese", objective="Oops"),
}


@pytest.mark.parametrize("slip", SLIPS)
def test_words_that_were_undone_are_withdrawn_from_players_and_not_from_the_gm(gm, afield, phones, squad, slip):
    entry = SLIPS[slip](afield, squad[0])
    assert "Oops" in phones[0].get(afield.url("play:log")).text
    afield.do(undo, entry=entry)
    assert [road for road, text in roads(afield, phones[0]).items() if "Oops" in text] == []
    assert found_by(phones[0], afield, "oops") == []
    assert "Oops" in gm.get(afield.url("play:log")).text


def test_a_withdrawn_note_says_so(afield, phones):
    afield.do(notes.note, text="Oops")
    afield.undo()
    assert "A note, since withdrawn." in phones[0].get(afield.url("play:phone")).text


def test_the_gms_starred_secrets_are_marked_and_printed_only_on_request(gm, afield):
    afield.do(notes.star, entry=afield.do(notes.note, text="Hush", secret=True))
    afield.do(missions.close_session)
    for url in (afield.url("play:table"), afield.mission.get_absolute_url()):
        assert '<b class="gm-only">GM only</b>' in gm.get(url).text
    report = afield.url("play:mission_report", afield.mission.pk)
    assert "Hush" not in text_of(gm.get(report))
    assert "Hush" in text_of(gm.get(report, {"gm": ""}))


def test_a_player_cannot_ask_for_the_gms_report(afield, phones):
    afield.do(notes.star, entry=afield.do(notes.note, text="Hush", secret=True))
    assert "Hush" not in text_of(phones[0].get(afield.url("play:report"), {"gm": ""}))


def test_an_entry_confided_to_a_seat_reaches_that_seat_alone(afield, phones):
    entry = afield.do(lambda move: move.log(notes.Note(text="Psst"), secret=True, seat_ids=[phones[0].seat.pk]))
    afield.do(notes.comment, entry=entry, text="Psst again")
    assert [road for road, text in roads(afield, phones[1]).items() if "Psst" in text] == []
    for page in ("play:phone", "play:log", "play:jsonl"):
        assert "Psst again" in text_of(phones[0].get(afield.url(page)))


def test_a_secret_comment_on_a_confided_entry_is_the_gms_alone(afield, phones):
    entry = afield.do(lambda move: move.log(notes.Note(text="Psst"), secret=True, seat_ids=[phones[0].seat.pk]))
    afield.do(notes.comment, entry=entry, text="A lie", secret=True)
    assert [road for road, text in roads(afield, phones[0]).items() if "A lie" in text] == []


def test_a_new_kind_of_entry_must_say_whether_it_is_public():
    with pytest.raises(TypeError, match="must say when it is `public`"):

        class Careless(Facts, kind="careless"):
            pass
