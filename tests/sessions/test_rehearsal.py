from collections import Counter
from fractions import Fraction
from itertools import product
from random import Random

import pytest
from django.core.exceptions import ValidationError

from sessions.rules import odds
from sessions.rules.action import Hand, Roll, Side
from sessions.rules.pool import MAX_DICE, Pool
from sessions.rules.rehearsal import MAX_ROLLS, PotLaw, rehearse


def side(faces):
    return Side((Hand(1, "Ana", len(faces), len(faces)),), tuple(faces))


def every_throw(dice):
    return product(range(1, 7), repeat=dice)


def enumerated(pot, attempts, ties_succeed):
    """Each roll's chance and the pools after it, from every throw put through the game's own rules."""
    pools = {Pool(pot): Fraction(1)}
    for dice, threshold in attempts:
        success, after = Fraction(0), Counter()
        for pool, chance in pools.items():
            [drawn] = pool.draw([dice])
            for faces in every_throw(drawn):
                success += chance / 6**drawn * Roll(side(faces), threshold, ties_succeed).success
                after[pool.settle(faces)] += chance / 6**drawn
        pools = after
        yield success, [after[Pool(left, pot - left)] for left in range(pot + 1)]


@pytest.mark.parametrize("ties_succeed", [False, True])
@pytest.mark.parametrize(
    ("pot", "attempts"),
    [
        (4, [(2, 7), (3, 9), (9, 10), (0, 0), (1, 0), (3, 18)]),
        (6, [(3, 10), (3, 3), (2, 13), (3, 6)]),
        (1, [(1, 3), (2, 1), (1, 6)]),
        (0, [(3, 0)]),
    ],
)
def test_it_agrees_with_every_throw_of_a_small_pool(pot, attempts, ties_succeed):
    outcomes = rehearse(pot, attempts, ties_succeed=ties_succeed)
    for outcome, (success, law) in zip(outcomes, enumerated(pot, attempts, ties_succeed), strict=True):
        assert outcome.success == pytest.approx(success, abs=1e-12)
        assert list(outcome.pot.chances) == pytest.approx(law, abs=1e-12)


def test_it_agrees_with_a_squad_that_plays_the_rolls_many_times():
    attempts, games, source = [(9, 24), (10, 32), (8, 16), (9, 24), (16, 30), (9, 16), (9, 8), (4, 8)], 2000, Random(1)
    successes, empties = Counter(), Counter()
    for _game in range(games):
        pool = Pool(16)
        for number, (dice, threshold) in enumerate(attempts):
            squad = Side.drawn([Hand(1, "Ana", dice)], pool)
            squad = squad.rolled(source, (), squad.unrolled)
            pool = pool.settle(squad.faces)
            successes[number] += Roll(squad, threshold).success
            empties[number] += not pool.pot
    for number, outcome in enumerate(rehearse(16, attempts)):
        assert successes[number] / games == pytest.approx(outcome.success, abs=0.035)
        assert empties[number] / games == pytest.approx(outcome.empty, abs=0.035)


def test_a_6_does_not_bring_back_a_die_buried_by_the_same_roll():
    [outcome] = rehearse(2, [(2, 0)])
    assert outcome.pot.chances[2] == pytest.approx((4 / 6) ** 2)


@pytest.mark.slow
def test_the_largest_pot_keeps_its_precision():
    first, second = rehearse(MAX_DICE, [(MAX_DICE, 700), (MAX_DICE, 400)])
    assert first.success == pytest.approx(odds.against_threshold(MAX_DICE, 700)[0], abs=1e-12)
    assert sum(second.pot.chances) == pytest.approx(1, abs=1e-12)


@pytest.mark.parametrize("ties_succeed", [False, True])
@pytest.mark.parametrize("npc_dice", [0, 2])
def test_a_round_of_combat_is_fought_with_what_is_left_in_the_pot(npc_dice, ties_succeed):
    law = PotLaw((0.25, 0.25, 0.25, 0.25))
    wins = sum(
        bool(Roll(side(ours), side(theirs), ties_succeed).success) / 4 / 6 ** (drawn + npc_dice)
        for drawn in (0, 1, 2, 2)
        for ours in every_throw(drawn)
        for theirs in every_throw(npc_dice)
    )
    assert law.victory(2, npc_dice, ties_succeed=ties_succeed) == pytest.approx(wins)


def test_a_roll_that_cannot_fail_has_a_chance_of_exactly_one():
    assert {outcome.success for outcome in rehearse(60, [(3, 2)] * 15)} == {1}


@pytest.mark.parametrize(("share", "pot"), [(0.1, 0), (0.11, 2), (0.5, 2), (0.9, 3)])
def test_a_quantile_is_the_smallest_pot_that_covers_its_share(share, pot):
    assert PotLaw((0.1, 0.0, 0.4, 0.5)).quantile(share) == pot


@pytest.mark.parametrize("pot", [-1, MAX_DICE + 1, 10**12])
def test_an_impossible_pot_is_refused(pot):
    with pytest.raises(ValidationError, match="0 to 200 dice"):
        rehearse(pot, [(1, 1)])


def test_too_many_rolls_are_refused():
    with pytest.raises(ValidationError, match="200 rolls at most, and this one has 201"):
        rehearse(4, [(1, 1)] * (MAX_ROLLS + 1))
