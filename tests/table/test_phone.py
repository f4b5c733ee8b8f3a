"""What a phone says, and what it lets its player do."""

import pytest
from django.utils.html import strip_tags

from sessions.moves import calls, notes, pools, roster, uses
from tests.support import give, make


@pytest.fixture
def words(afield, phones):
    return lambda at=0: " ".join(strip_tags(phones[at].get(afield.url("play:phone")).text).split())


def answer(game, phone, move, character):
    return phone.post(game.url(f"play:{move}"), {"action": game.action.pk, "character": character.pk}).status_code


def test_it_shows_its_own_power_and_gear_with_their_uses(afield, squad, words):
    afield.do(uses.use, holder=give(squad[0]))
    afield.do(uses.use, holder=squad[0])
    assert "Fit of Spite +3 to the total It is spent. Ladle +2 to the total 2 uses" in words()


def test_joining_says_with_how_many_dice(afield, squad, words):
    afield.do(pools.move_dice, to_pot=-12)
    afield.throw(call=True)
    assert "I'm in! 3 dice" in words()
    afield.do(calls.step_forward, action=afield.action, character=squad[1])
    assert "I'm in! 1 die" in words()
    assert "You are no. 1 · 3 dice" in words(1)


def test_whoever_passes_is_not_waited_for_or_dealt_to(gm, afield, phones, squad, words):
    afield.throw(call=True)
    assert answer(afield, phones[0], "pass", squad[0]) == 303
    assert answer(afield, phones[0], "pass", squad[0]) == 409
    assert "You pass." in words()
    assert "Passing</span> Ana" in gm.get(afield.url("play:table")).text
    assert "volunteers" not in phones[0].get("/summons/").text
    afield.do(calls.deal, action=afield.action)
    assert [hand.name for hand in afield.action.roll.squad.hands] == ["Bob", "Cid", "Dot"]


def test_a_pass_can_be_thought_better_of_or_undone(afield, phones, squad, words):
    afield.throw(call=True)
    answer(afield, phones[0], "pass", squad[0])
    afield.undo()
    assert "I pass" in words()
    for move in ("pass", "declare"):
        assert answer(afield, phones[0], move, squad[0]) == 303
    assert "Passing" not in words()


@pytest.mark.parametrize("status", ["reserve", "absent"])
def test_only_somebody_at_the_table_can_pass(gm, afield, status):
    afield.throw(call=True)
    assert answer(afield, gm, "pass", make(afield.campaign, status=status)) == 422


def test_a_character_on_leave_is_told_why_there_is_no_button(afield, squad, words):
    afield.do(roster.leave, character=squad[0])
    afield.throw(call=True)
    assert "Ana is on leave. Ask the GM" in words()
    assert "I'm in!" not in words()


def test_nothing_is_trying_to_kill_you_only_when_that_is_so(afield, squad, words):
    assert "Nothing is trying to kill you" in words()
    afield.kill(squad[3])
    afield.do(notes.note, text="Later")
    assert "nobody has replaced Dot yet" in words()
    afield.guards()
    assert "The fight is on. Round 1 is coming." in words()
