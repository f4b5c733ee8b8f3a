from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from campaigns.house import HouseRules
from campaigns.words import Family, Rounding
from characters import names, rules
from tests.support import scores


@pytest.mark.parametrize(
    ("build", "rounding", "primaries", "physical", "social"),
    [
        ("3 2 2  2 2 2  3 2 2", "nearest", [2, 2, 2], 4, 2),
        ("3 2 2  2 2 2  3 2 2", "up", [3, 2, 3], 5, 3),
        ("3 3 2  2 2 2  2 2 2", "nearest", [3, 2, 2], 5, 2),
        ("5 5 4  1 1 1  1 1 1", "nearest", [5, 1, 1], 5, 1),
        ("5 5 4  1 1 1  1 1 1", "down", [4, 1, 1], 4, 1),
    ],
)
def test_derived_values(build, rounding, primaries, physical, social):
    build = rules.Build(scores(build), HouseRules(rounding=rounding))
    assert [build.score(key) for key in ("physique", "esprit", "social")] == primaries
    assert build.max_physical_health == physical
    assert build.max_social_health == social


def test_halves_go_up_not_to_even():
    assert [rules.mean(pair, Rounding.NEAREST) for pair in [(1, 2), (2, 3), (4, 5)]] == [2, 3, 5]


def test_social_health_is_never_below_one():
    build = rules.Build(scores("4 4 4  4 2 2  0 0 0"), HouseRules(min_score=0))
    assert build.score("social") == 0
    assert build.max_social_health == 1


def test_each_fault_is_named():
    assert rules.Build(scores("9 0 2  2 2 2  2 2 2"), HouseRules(max_score=5)).faults() == [
        "3 points too many: the scores add up to 23 instead of 20.",
        "Strength is 9: the maximum is 5 (house rule).",
        "Agility is 0: the minimum is 1 (house rule).",
    ]


@pytest.mark.parametrize(("strength", "is_legal"), [(2, False), (3, True), (5, True), (6, False)])
def test_awarded_points_may_be_left_unspent(strength, is_legal):
    assert (not rules.Build(scores(f"{strength} 2 2  2 2 2  3 2 2"), HouseRules()).faults(2)) == is_legal


@given(st.integers(), st.sampled_from([0, 1]), st.sampled_from([None, 3, 4, 12]))
def test_a_random_build_is_legal_under_any_limits(seed, low, high):
    assert rules.random_build(HouseRules(min_score=low, max_score=high), Random(seed)).faults() == []


@pytest.mark.parametrize("family", Family.values)
def test_random_names_never_run_out_or_repeat(family):
    taken, source = [], Random(0)
    for _each in range(200):
        taken.append(names.random_name(family, source, taken))
    assert len(set(taken)) == 200
    assert max(map(len, taken)) <= 50
