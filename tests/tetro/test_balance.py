import json
from io import StringIO

import pytest
from django.core.management import call_command

from tests.tetro.support import SAMPLE
from tetro.cards import HOME
from tetro.house_deck import DECK
from tetro.rules import State
from tetro.strategy import Sensible, expected_wounds

IDIOT, KNIGHT = 0, 10


def measured(*arguments):
    out = StringIO()
    call_command("tetro_balance", "--json", *arguments, stdout=out)
    lines = map(json.loads, out.getvalue().splitlines())
    return {(one["recovery"], one["gentle"], one["careless"]): one["won"] / one["games"] for one in lines}


def test_the_house_deck_is_balanced():
    rates = measured("--games", "600")
    base, careless = rates.pop(("none", False, False)), rates.pop(("none", False, True))
    assert 0.35 <= base <= 0.5
    assert careless < base / 2
    assert len(rates) == 5
    assert min(rates.values()) > base


def test_a_deck_file_is_measured_alike_for_the_same_seed():
    arguments = ("--games", "30", "--deck", str(SAMPLE))
    assert measured(*arguments) == measured(*arguments) != measured(*arguments, "--seed", "2")


@pytest.mark.parametrize(("arguments", "fault"), [(["--games", "0"], "--games"), (["--deck", "nowhere"], "nowhere")])
def test_bad_arguments_are_named(arguments, fault, capsys):
    with pytest.raises(SystemExit):
        call_command("tetro_balance", *arguments)
    assert fault in capsys.readouterr().err


def test_expected_wounds_of_one_human():
    # A quarter of the rounds are two misses: 1/4 + 1/16 + … = 1/3.
    assert expected_wounds((0.5,), 2) == pytest.approx(1 / 3)
    assert expected_wounds((0.5,), 1) == pytest.approx(2 / 3)


def test_sensible_play_saves_its_bonuses_for_when_they_count():
    player, state = Sensible(DECK), State(tuple(range(10)), (), standing=(KNIGHT, IDIOT), set_aside=(0, 1, 2))
    assert player.attack(state._replace(standing=(IDIOT,))) == (IDIOT, None)
    assert player.attack(state._replace(set_aside=(0, 1, 2, 3))) == (IDIOT, None)
    assert player.attack(state._replace(position=HOME)) == (KNIGHT, 3)
