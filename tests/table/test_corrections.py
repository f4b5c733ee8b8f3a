"""Putting a roll right without losing the dice that the table has seen."""

from random import Random

import pytest
from django.core.exceptions import ValidationError

from sessions.moves import calls, notes
from tests.support import fresh, give
from tests.table.forms import forms, table


@pytest.fixture
def mistyped(afield, squad):
    """Ana's real dice against 12 of the app's, which are returned."""
    afield.guards(3, 4)
    afield.round(squad[0], faces="345", source=Random(1))
    return afield.action.roll.npcs.faces


def correct(gm, game, move="throw-round", **changes):
    forms(table(gm, game), move)[0].send(gm, **changes)
    return game.action.roll


@pytest.mark.parametrize("way_back", ["cancel", "undo"])
def test_correcting_the_squads_faces_keeps_the_npcs_dice(gm, afield, mistyped, way_back):
    for faces in [(3, 4, 6), (3, 4, 4)]:
        getattr(afield, way_back)()
        roll = correct(gm, afield, faces="".join(map(str, faces)))
        assert roll.squad.faces == faces
        assert roll.npcs.faces == mistyped
        assert roll.npcs.typed_positions == ()


def test_a_note_in_between_does_not_lose_them(gm, afield, mistyped):
    afield.cancel()
    afield.do(notes.note, text="Oops")
    assert correct(gm, afield, faces="346").npcs.faces == mistyped


def test_the_gm_may_have_them_rolled_again(afield, squad, mistyped):
    afield.cancel()
    afield.round(squad[0], faces="346", source=Random(2))
    assert afield.action.roll.npcs.faces != mistyped


def test_faces_typed_for_the_npcs_replace_those_kept(gm, afield, mistyped):
    afield.cancel()
    assert correct(gm, afield, npc_faces="3" * 12).npcs.faces == (3,) * 12


def test_correcting_the_npcs_faces_keeps_the_squads_dice(gm, afield):
    afield.guards(1)
    afield.round(npc_faces="33")
    seen = afield.action.roll.squad.faces
    afield.cancel()
    assert correct(gm, afield, npc_faces="34").squad.faces == seen


def test_correcting_one_players_faces_keeps_the_others_and_their_order(gm, afield, squad):
    afield.throw(call=True)
    for one in squad[2::-1]:
        afield.do(calls.step_forward, action=afield.action, character=one)
    afield.do(calls.deal, action=afield.action)
    afield.do(calls.roll_hand, action=afield.action, character=squad[1], faces=[1, 2, 3])
    afield.do(calls.roll_rest, action=afield.action)
    seen = afield.action.roll.squad.faces
    afield.cancel()
    assert forms(table(gm, afield), "throw")[0].fields["faces"] == ["1 2 3"]
    assert correct(gm, afield, "throw", faces="124").squad.faces == (*seen[:3], 1, 2, 4, *seen[6:])


def test_a_roll_that_was_all_the_apps_is_cancelled_for_good(gm, afield):
    afield.throw()
    afield.cancel()
    assert "corrects" not in forms(table(gm, afield), "throw")[0].fields


def test_a_settled_rolls_dice_cannot_be_kept(afield, squad, mistyped):
    settled = afield.action
    afield.settle()
    with pytest.raises(ValidationError):
        afield.round(squad[0], corrects=settled.pk)


def test_undoing_a_ruling_returns_to_the_dice_on_the_table(afield, squad):
    ladle = give(squad[0])
    afield.throw(squad[0], faces="661")
    afield.play(ladle)
    afield.settle(ruling=False)
    afield.undo()
    assert afield.action.roll.squad.total == 15
    assert afield.mission.pot == 16
    assert fresh(ladle).uses == 2
    assert afield.settle().facts["success"] is True
