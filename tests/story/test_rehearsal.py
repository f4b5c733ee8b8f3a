import pytest

from campaigns.house import HouseRules
from campaigns.words import CHARACTERISTICS
from sessions.rules import rehearsal as rule
from story.rehearsal import dice_of, rehearse, typical_squad

HOUSE = HouseRules()
FOUR = typical_squad(4, HOUSE)
TEXTS = ["[[Physique, Hard]] or [[Patter 30]]", "Nothing to roll.", "[[Mind, Medium]]", "[[Social, Hard]]"]
ATTEMPTS = [(10, 24), (9, 30), (9, 16), (9, 24)]


@pytest.mark.parametrize("house", [HOUSE, HouseRules(max_score=3)])
def test_a_typical_squad_is_legal(house):
    assert [fault for build in typical_squad(12, house) for fault in build.faults()] == []


def test_four_typical_characters_draw_eight_to_ten_dice():
    assert {dice_of(FOUR, characteristic) for characteristic in CHARACTERISTICS} == {8, 9, 10}


def test_the_best_take_part():
    assert dice_of(FOUR, "social", taking_part=2) == 3 + 2


def test_the_rolls_are_played_in_order_from_a_full_pot():
    assert rehearse(TEXTS, FOUR, HOUSE).outcomes == rule.rehearse(16, ATTEMPTS)


def test_the_mean_is_over_rolls_and_not_scenes():
    chances = [outcome.success for outcome in rule.rehearse(16, ATTEMPTS)]
    assert rehearse(TEXTS, FOUR, HOUSE).mean_success == pytest.approx(sum(chances) / 4)


def test_the_last_scenes_own_rolls_do_not_count_for_the_pot_before_it():
    assert rehearse(TEXTS, FOUR, HOUSE).empty_before_last_scene == rule.rehearse(16, ATTEMPTS)[2].empty


def test_a_roll_that_is_left_out_costs_no_die():
    assert rehearse(TEXTS, FOUR, HOUSE, left_out={(0, 0)}).outcomes == rule.rehearse(16, ATTEMPTS[1:])


def test_the_house_decides_ties_and_thresholds():
    house = HouseRules(ties_succeed=True, thresholds={"hard": {4: 35}})
    assert rehearse(["[[Physique, Hard]]"], FOUR, house).outcomes == rule.rehearse(16, [(10, 35)], ties_succeed=True)


def test_a_running_mission_keeps_its_thresholds_and_its_pot():
    played = rehearse(["[[Physique, Hard]]"], FOUR, HOUSE, squad_size=5, pot=18)
    assert played.outcomes == rule.rehearse(18, [(10, 30)])


def test_no_scene_has_no_figures():
    played = rehearse([], FOUR, HOUSE)
    assert played.mean_success == 0
    assert played.empty_before_last_scene == 0
