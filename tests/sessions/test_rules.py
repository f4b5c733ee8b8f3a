from random import Random

import pytest
from django.core.exceptions import ValidationError
from hypothesis import given
from hypothesis import strategies as st

from campaigns.house import HouseRules
from campaigns.words import Difficulty
from sessions.rules import dice
from sessions.rules.action import Hand, Roll, Side
from sessions.rules.pool import Pool


def side(*faces):
    return Side((Hand(1, "Zog", len(faces), len(faces)),), faces)


def test_five_players_start_with_twenty_dice():
    assert Pool.of(5) == Pool(20, 0)


@pytest.mark.parametrize(
    ("before", "faces", "after"),
    [
        ((20, 0), (6, 1), (19, 1)),
        ((19, 1), (6, 6, 2), (19, 1)),
        ((10, 6), (6, 6, 1, 2, 3), (10, 6)),
        ((1, 15), (6,), (2, 14)),
        ((3, 13), (1, 2, 2), (0, 16)),
    ],
)
def test_sixes_come_back_before_low_faces_go(before, faces, after):
    assert Pool(*before).settle(faces) == Pool(*after)


def test_the_last_to_declare_gets_what_is_left():
    assert Pool(4).draw([3, 2, 2]) == [3, 1, 0]


@given(st.integers(1, 8), st.lists(st.lists(st.integers(0, 8), max_size=6) | st.none(), max_size=60), st.randoms())
def test_no_rolls_or_rests_change_pot_plus_cemetery(players, steps, source):
    pool = Pool.of(players)
    for scores in steps:
        if scores is None:
            pool = pool.revive(source.randint(0, pool.cemetery))
        else:
            pool = pool.settle(dice.throw(sum(pool.draw(scores)), source))
        assert pool.pot + pool.cemetery == 4 * players


def test_a_usual_rest_is_half_the_cemetery_rounded_up():
    assert [Pool(0, cemetery).usual_rest for cemetery in (0, 1, 4, 7)] == [0, 1, 2, 4]


@pytest.mark.parametrize(("size", "after"), [(20, (17, 3)), (14, (13, 1)), (12, (12, 0)), (0, (0, 0))])
def test_resizing_adds_to_the_pot_and_takes_from_the_cemetery_first(size, after):
    assert Pool(13, 3).resize(size) == Pool(*after)


def test_default_thresholds_for_four_players():
    assert [HouseRules().threshold(level, 4) for level in Difficulty] == [8, 16, 24, 32, 40]


@pytest.mark.parametrize(
    ("against", "ties_succeed", "success"),
    [
        (8, False, True),
        (9, False, False),
        (9, True, True),
        (10, True, False),
        (side(3, 6), False, False),
        (side(3, 6), True, True),
    ],
)
def test_the_total_must_be_above_the_threshold(against, ties_succeed, success):
    assert Roll(side(4, 5), against, ties_succeed).success is success


def test_a_side_without_dice_loses_whatever_the_totals():
    assert Roll(side(), side(1), True).success is False
    assert Roll(Side(side(1).hands, (1,), modifier=-5), side()).success is True
    assert Roll(side(), side(), True).success is None


@pytest.mark.parametrize("text", ["6 1 4", "614", "6,1,4", " 6, 1 ;4 ", "6+1+4", "6-1-4", "6\xa01\t4", "６１４"])
def test_typed_faces_in_any_usual_way(text):
    assert dice.parse_faces(text) == (6, 1, 4)


@pytest.mark.parametrize(("text", "culprit"), [("6 7", "7"), ("10", "0"), ("6 x", "x"), (",,", ",,")])
def test_a_wrong_face_is_named(text, culprit):
    with pytest.raises(ValidationError, match=f"“{culprit}” is not a face"):
        dice.parse_faces(text)


def test_generated_dice_show_every_face_and_no_other():
    assert set(dice.throw(200, Random(1))) == {1, 2, 3, 4, 5, 6}
