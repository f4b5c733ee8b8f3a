import json

import pytest

from tests.office.test_commands import fails, run


def test_json_gives_each_rolls_success_and_the_chance_of_an_empty_pot_after_it():
    first, second = json.loads(run("rehearse", "--pot", "1", "1:3", "5:3", "--json"))
    assert first == pytest.approx({"success": 1 / 2, "empty": 1 / 3})
    assert second == pytest.approx({"success": 2 / 3 * 1 / 2, "empty": 1 - (2 / 3) ** 2})


def test_without_json_it_prints_a_table():
    assert run("rehearse", "--pot", "1", "1:3", "5:3").splitlines()[:3] == [
        "#  Dice  Threshold  Success  Usual Pot  Empty Pot",
        "1     1          3      50%          1        33%",
        "2     5          3      33%          0        56%",
    ]


@pytest.mark.parametrize("roll", ["8", "8:", "8:-1", "8:16:2", "2.5:3", "²:3", "8\n:3", "9" * 5000 + ":1"], ids=len)
def test_what_is_not_a_roll_is_refused_in_one_short_line(roll):
    [line] = fails("rehearse", "--pot", "16", "8:16", roll).splitlines()
    assert "is not a roll" in line
    assert len(line) < 150


def test_a_pot_past_the_limit_is_refused():
    assert fails("rehearse", "--pot", "201", "8:16") == "A Pot holds 0 to 200 dice.\n"
