from fractions import Fraction
from itertools import product

import pytest
from django.core.exceptions import ValidationError

from sessions.moves import pools
from sessions.rules import odds
from sessions.rules.action import Hand, Roll, Side
from sessions.rules.pool import Pool
from sessions.templatetags.play import percent


def every_throw(count):
    return list(product(range(1, 7), repeat=count))


def side(faces):
    return Side((Hand(1, "", len(faces), len(faces)),), faces)


def share(rolls):
    return Fraction(sum(roll.success for roll in rolls), len(rolls))


@pytest.mark.parametrize(("dice", "ties"), list(product(range(5), [False, True])))
def test_odds_against_a_threshold_match_brute_force(dice, ties):
    for threshold in range(6 * dice + 2):
        rolls = [Roll(side(faces), threshold, ties) for faces in every_throw(dice)]
        assert odds.success(dice, threshold=threshold, ties_succeed=ties) == share(rolls)


@pytest.mark.parametrize(("dice", "npc_dice"), [pair for pair in product(range(4), range(3)) if any(pair)] + [(1, 4)])
@pytest.mark.parametrize("ties", [False, True])
def test_combat_odds_match_brute_force(dice, npc_dice, ties):
    rolls = [Roll(side(ours), side(theirs), ties) for ours in every_throw(dice) for theirs in every_throw(npc_dice)]
    assert odds.success(dice, npc_dice=npc_dice, ties_succeed=ties) == share(rolls)


@pytest.mark.parametrize(("dice", "cemetery"), list(product(range(5), [0, 1, 2, 9])))
def test_the_expected_loss_matches_brute_force(dice, cemetery):
    losses = [10 - Pool(10, cemetery).settle(faces).pot for faces in every_throw(dice)]
    assert odds.expected_loss(dice, cemetery) == Fraction(sum(losses), len(losses))


def test_equal_sides_are_symmetric():
    above, tie = odds.against_dice(48, 48)
    assert 2 * above + tie == 1


@pytest.mark.parametrize("counts", [(201, 1), (1, 10**9), (-1, 1)])
def test_a_count_past_the_limit_is_refused(counts):
    with pytest.raises(ValidationError, match="0 to 200 dice"):
        odds.against_dice(*counts)


def test_only_what_is_certain_reads_zero_or_a_hundred():
    chances = [0, Fraction(1, 1000), Fraction(5, 12), Fraction(999, 1000), 1]
    assert [percent(chance) for chance in chances] == ["0%", "<\xa01%", "42%", ">\xa099%", "100%"]


def test_the_page_gives_the_odds_as_participants_are_picked(gm, afield, squad):
    query = {"characteristic": "agility", "threshold": 7, "participants": squad[0].pk}
    page = gm.get(afield.url("play:odds"), query).text
    assert "<b>42%</b>" in page  # 2 dice above 7: 15/36
    assert "With Bob: 97%" in page  # 4 dice: 1261/1296
    assert "Dice lost on average: 0.7" in page
    assert "the total is from 4 to 10" in page


@pytest.mark.parametrize(("pot", "npc_dice"), [(0, 0), (0, 4), (1, 0), (1, 4)])
def test_the_table_shows_with_empty_bowls(gm, afield, pot, npc_dice):
    afield.guards()
    afield.do(pools.resize, size=pot)
    afield.do(pools.resize, size=npc_dice, npcs=True)
    expected = {(0, 0): "<b>?</b>", (0, 4): "<b>0%</b>", (1, 0): "<b>100%</b>", (1, 4): "<b>&lt;\xa01%</b>"}
    assert expected[pot, npc_dice] in gm.get(afield.url("play:table")).text
