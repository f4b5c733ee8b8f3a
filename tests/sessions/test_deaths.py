import pytest
from django.core.exceptions import ValidationError
from django.db import IntegrityError

from sessions.models import Reinforcement
from sessions.moves import deaths, health, missions, pools, roster, uses
from tests.support import fresh, give, make


@pytest.fixture
def spare(campaign):
    return make(campaign, "Spare", build="1 1 1  1 1 1  5 5 4", status="reserve")


def test_a_death_and_its_replacement_leave_threshold_and_bowls_alone(afield, squad, spare):
    afield.do(pools.move_dice, to_pot=-3)
    death = afield.kill(squad[0])
    assert afield.roll(squad[1], faces="333", threshold=None, difficulty="medium").facts["threshold"] == 16
    entry = afield.do(deaths.arrive, request=afield.request(death), newcomer=spare)
    assert (afield.bowls, afield.mission.squad_size) == ((13, 3), 4)
    assert (entry.kind, entry.facts["name"], entry.facts["replaces"]) == ("reinforcement", "Spare", "Ana")


def test_the_newcomer_has_social_health_one_and_the_dead_ones_player(afield, squad, spare):
    afield.do(deaths.arrive, request=afield.request(afield.kill(squad[0])), newcomer=spare)
    spare = fresh(spare)
    assert (spare.status, spare.social_health, spare.max_social_health, spare.player) == ("squad", 1, 5, "Seat Ana")


def test_the_first_request_is_guaranteed_whoever_it_is_for(afield, squad):
    first, second = afield.kill(squad[0]), afield.kill(squad[1])
    assert (afield.request(second).status, afield.request(first).status) == ("granted", "pending")


def test_refusing_the_first_request_raises_from_anywhere(afield, squad):
    death = afield.kill(squad[0])
    with pytest.raises(ValidationError, match="must grant"):
        Reinforcement.objects.create(death=death, status="refused")
    request = Reinforcement.objects.create(death=death)
    with pytest.raises(ValidationError, match="must grant"):
        afield.do(deaths.answer, request=request, granted=False)
    with pytest.raises(IntegrityError):
        Reinforcement.objects.update(status="refused")


def test_the_model_refuses_a_newcomer_in_good_standing(afield, squad):
    request = afield.request(afield.kill(squad[0]))
    request.status, request.newcomer = "arrived", make(afield.campaign)
    with pytest.raises(ValidationError, match="social health of 1"):
        request.save()


def test_after_a_refusal_the_squad_may_ask_again(afield, squad, spare):
    afield.request(afield.kill(squad[0]))
    death = afield.kill(squad[1])
    refused = afield.request(death)
    with pytest.raises(ValidationError, match="not granted"):
        afield.do(deaths.arrive, request=refused, newcomer=spare)
    afield.do(deaths.answer, request=refused, granted=False)
    with pytest.raises(ValidationError, match="already dealt"):
        afield.do(deaths.arrive, request=refused, newcomer=spare)
    again = afield.request(death)
    afield.do(deaths.answer, request=again, granted=True)
    afield.do(deaths.arrive, request=again, newcomer=spare)
    assert (again.number, fresh(again).status) == (3, "arrived")


def test_one_death_is_replaced_once(afield, campaign, squad, spare):
    death = afield.kill(squad[0])
    request = afield.request(death)
    afield.do(deaths.arrive, request=request, newcomer=spare)
    with pytest.raises(ValidationError, match="already been requested"):
        afield.request(death)
    with pytest.raises(ValidationError, match="already dealt"):
        afield.do(deaths.arrive, request=request, newcomer=make(campaign, status="reserve"))


def test_a_request_needs_a_living_member(afield, squad):
    dead = [afield.kill(character) for character in squad]
    with pytest.raises(ValidationError, match="Nobody is left alive"):
        afield.request(dead[0])


def test_a_dead_squad_ends_in_a_wipe_out_even_with_a_reinforcement_owed(afield, squad):
    with pytest.raises(ValidationError, match="not a wipe-out"):
        afield.do(missions.end, outcome="wipe_out")
    owed = afield.request(afield.kill(squad[0]))
    for character in squad[1:]:
        afield.kill(character)
    assert afield.mission.is_running
    with pytest.raises(ValidationError, match="only end in a wipe-out"):
        afield.do(missions.end, outcome="success")
    afield.do(missions.end, outcome="wipe_out")
    assert fresh(owed).status == "lapsed"


@pytest.mark.parametrize("outcome", ["success", "failure", "given_up"])
def test_survivors_recover_in_the_realms(afield, squad, outcome):
    ladle = give(squad[0])
    for holder in (ladle, squad[0]):
        afield.do(uses.use, holder=holder)
    for track in ("physical", "social"):
        afield.do(health.adjust, character=squad[0], track=track, points=-2)
    afield.kill(squad[1])
    afield.do(missions.end, outcome=outcome)
    ana = fresh(squad[0])
    assert (ana.status, ana.physical_health, ana.social_health, ana.uses, fresh(ladle).uses) == ("squad", 4, 2, 1, 3)
    assert (fresh(squad[1]).status, fresh(afield.campaign).in_realms) == ("dead", True)


def test_each_mission_has_its_own_guarantee_and_its_own_dead(afield, squad, spare):
    afield.request(afield.kill(squad[0]))
    unreplaced = afield.kill(squad[1])
    afield.do(missions.end, outcome="success")
    afield.do(roster.join, character=spare)
    afield.do(missions.start)
    assert (fresh(spare).social_health, afield.bowls) == (5, (12, 0))
    with pytest.raises(ValidationError, match="mission under way"):
        afield.request(unreplaced)
    assert afield.request(afield.kill(squad[2])).status == "granted"


def test_the_dead_stay_dead(afield, squad):
    afield.kill(squad[0])
    for function, arguments in [
        (health.adjust, {"track": "physical", "points": 1}),
        (roster.join, {}),
        (deaths.die, {}),
    ]:
        with pytest.raises(ValidationError, match="death is final"):
            afield.do(function, character=squad[0], **arguments)


def test_the_table_says_who_waits_and_whether_the_next_request_is_guaranteed(gm, afield, squad):
    death = afield.kill(squad[0])
    page = gm.get(afield.url("play:table")).text
    assert "Seat Ana is waiting" in page
    assert "Next reinforcement: guaranteed" in page
    afield.request(death)
    afield.throw()
    page = " ".join(gm.get(afield.url("play:table")).text.split())
    assert "pleasure. Waiting for one: Ana." in page
