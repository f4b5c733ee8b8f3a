"""The rules hold from the shell, with no form and no play function."""

import pytest
from django.core.exceptions import ValidationError
from django.db import IntegrityError

from campaigns.models import Campaign
from campaigns.powers import Gear
from characters.models import Character, Item
from sessions.moves import missions
from tests.support import BRUTE, fresh, give, magic, make, scores, set_house


def test_a_new_character_has_full_health_a_capacity_of_four_and_nothing(campaign):
    zog = fresh(make(campaign, build=BRUTE))
    assert zog.physique == 5
    assert zog.esprit == 1
    assert zog.social == 1
    assert zog.physical_health == 5
    assert zog.social_health == 1
    assert zog.carry_capacity == 4
    assert zog.griffes == 0
    assert zog.load == 0


@pytest.mark.parametrize(
    ("fields", "fault"),
    [
        ({"build": "2 2 2  2 2 2  3 2 2"}, "1 point is still to be spent"),
        ({"build": "4 2 2  2 2 2  3 2 2"}, "1 point too many"),
        ({"build": "5 0 2  2 2 2  3 2 2"}, "Agility is 0"),
        ({"build": "4 2 2  2 2 2  3 2 2", "awarded_points": 1}, "no awarded points"),
        ({"family": ""}, "six families"),
        ({"family": "troll"}, "not a valid choice"),
        ({"carry_capacity": 5}, "starts at 4"),
        ({"carry_capacity": 3}, "starts at 4"),
        ({"physical_health": 5}, "cannot go above 4"),
        ({"social_health": 3}, "cannot go above 2"),
        ({"griffes": -1}, "greater than or equal to 0"),
        ({"name": ""}, "cannot be blank"),
        ({"effect": "add"}, "Only an NPC"),
    ],
)
def test_an_illegal_character_is_not_saved(campaign, fields, fault):
    with pytest.raises(ValidationError, match=fault):
        make(campaign, **fields)
    assert not Character.objects.exists()


@pytest.mark.parametrize(
    "change",
    [
        {"strength": 4},
        {"strength": 2},
        {"carry_capacity": 3},
        {"physical_health": 6},
        {"social_health": 4},
        {"family": ""},
    ],
)
def test_the_database_catches_what_update_would_let_through(campaign, change):
    make(campaign)
    with pytest.raises(IntegrityError):
        Character.objects.update(**change)


def test_an_npc_is_free_of_the_twenty_points(campaign):
    ogre = make(campaign, build="9 9 9  0 0 0  0 0 0", family="", is_npc=True, status="reserve", carry_capacity=12)
    assert ogre.physical_health == 7


def test_new_limits_bind_only_new_scores(campaign):
    zog = make(campaign, build=BRUTE)
    set_house(campaign, max_score=3)
    zog.griffes = 2
    zog.save()
    zog.strength, zog.endurance = 4, 5
    with pytest.raises(ValidationError, match="maximum is 3"):
        zog.save()


def test_health_follows_a_maximum_that_falls(campaign):
    zog = make(campaign, build="1 1 1  1 1 1  5 5 4")
    for key, score in scores(BRUTE).items():
        setattr(zog, key, score)
    zog.save()
    assert fresh(zog).social_health == 1
    assert fresh(zog).physical_health == 3


def test_death_is_final(campaign):
    zog = make(campaign, status="dead")
    zog.status = "squad"
    with pytest.raises(ValidationError, match="death is final"):
        zog.save()


def test_the_living_have_different_names_whatever_the_case(campaign):
    make(campaign, "Éloïse", status="dead")
    make(campaign, "Éloïse")
    with pytest.raises(ValidationError, match="already called"):
        make(campaign, "éLOÏSE", status="reserve")


def test_nobody_carries_more_than_their_capacity(campaign):
    zog = make(campaign)
    ladder = give(zog, Gear("Ladder", 4))
    give(zog, Gear("Map", 0))
    with pytest.raises(ValidationError, match="load would be 5, for a capacity of 4"):
        give(zog, Gear("Fork", 1))
    ladder.weight = 5
    with pytest.raises(ValidationError, match="load would be 5"):
        ladder.save()


def test_an_item_stays_in_its_campaign(campaign):
    other = Campaign.objects.create(owner=campaign.owner, name="Other")
    with pytest.raises(ValidationError, match="another campaign"):
        Item.objects.create(campaign=other, carrier=make(campaign), name="Fork")


def test_a_magic_item_works_three_times_afield_and_is_full_again_in_the_realms(afield, squad):
    ladle = give(squad[0])
    left = []
    for _use in range(3):
        ladle.use()
        left.append(fresh(ladle).uses)
    assert left == [2, 1, 0]
    with pytest.raises(ValidationError, match="is spent"):
        ladle.use()
    afield.do(missions.end, outcome="success")
    assert fresh(ladle).uses == 3


def test_two_copies_of_a_row_spend_two_uses(afield, squad):
    ladle = give(squad[0])
    copy = fresh(ladle)
    ladle.use()
    copy.use()
    assert fresh(ladle).uses == 1


def test_a_use_costs_nothing_in_the_realms(squad):
    ladle = give(squad[0])
    ladle.use()
    assert fresh(ladle).uses == 3


def test_an_unlimited_item_is_never_spent(afield, squad):
    hat = give(squad[0], magic(uses=None))
    hat.use()
    assert fresh(hat).uses is None
    assert fresh(hat).uses_spent == 0


@pytest.mark.parametrize(("spent", "fault"), [(0, "recharges only"), (4, "that many uses")])
def test_uses_cannot_be_forged_afield(afield, squad, spent, fault):
    ladle = give(squad[0])
    ladle.use()
    ladle.uses_spent = spent
    with pytest.raises(ValidationError, match=fault):
        ladle.save()


def test_the_database_caps_uses(squad):
    give(squad[0])
    with pytest.raises(IntegrityError):
        Item.objects.update(uses_spent=4)


def test_what_nobody_carries_cannot_be_used(campaign):
    ladle = Item.from_gear(magic(), campaign=campaign)
    ladle.save()
    with pytest.raises(ValidationError, match="Nobody carries"):
        ladle.use()


def test_a_family_power_works_once_a_mission(afield, squad):
    squad[0].use()
    with pytest.raises(ValidationError, match="is spent"):
        squad[0].use()
