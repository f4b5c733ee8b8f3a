"""Planned encounters stay playable."""

import pytest
from django.core.exceptions import ValidationError

from characters.models import Character
from sessions.models import Plan
from sessions.moves import health, missions, preparation, roster
from sessions.moves.undo import undo
from tests.support import fresh, make
from tests.table.forms import forms


@pytest.fixture
def ogre(campaign):
    return make(campaign, "Ogre", is_npc=True, status="reserve")


@pytest.fixture
def rat(campaign, ogre):
    return make(campaign, "Rat", is_npc=True, status="reserve")


@pytest.fixture
def plan(afield, ogre):
    afield.do(preparation.plan, mission=afield.mission, name="Ambush", npcs=[ogre], numbers=[1], dice=7)
    return Plan.objects.get()


def scenario_of(plan):
    return f"{plan.mission.get_absolute_url()}scenario/"


def edit_form(gm, plan):
    return forms(gm.get(scenario_of(plan)), "edit-plan")[0]


def test_a_plan_is_edited_from_what_it_holds(gm, afield, plan, ogre, rat):
    form = edit_form(gm, plan)
    assert form.fields["numbers"] == ["1", "0"]
    form.send(gm, numbers=[0, 3])
    assert fresh(plan).cast == [[rat.pk, 3]]
    assert fresh(plan).name == "Ambush"
    assert fresh(plan).dice == 7
    afield.undo()
    assert fresh(plan).cast == [[ogre.pk, 1]]


def test_two_tabs_edit_different_parts_of_a_plan(gm, plan, ogre):
    first, second = edit_form(gm, plan), edit_form(gm, plan)
    first.send(gm, numbers=[2])
    second.send(gm, name="Picnic")
    assert fresh(plan).cast == [[ogre.pk, 2]]
    assert fresh(plan).name == "Picnic"


def test_a_planned_npc_is_not_deleted_and_the_plan_is_named(afield, plan, ogre):
    with pytest.raises(ValidationError, match="Ogre is in the encounter “Ambush”, planned for “Cheese”"):
        afield.do(roster.remove, character=ogre)


@pytest.mark.parametrize("release", ["edit", "drop", "end"])
def test_undo_does_not_bring_back_a_plan_without_its_npc(afield, plan, ogre, rat, release):
    entry = {
        "edit": lambda: afield.do(preparation.edit_plan, plan=plan, name="Rats", npcs=[rat], numbers=[1]),
        "drop": lambda: afield.do(preparation.drop_plan, plan=plan),
        "end": lambda: afield.do(missions.end, outcome="success"),
    }[release]()
    afield.do(roster.remove, character=ogre)
    with pytest.raises(ValidationError, match="Undo this first"):
        afield.do(undo, entry=entry)


def test_a_plan_that_lost_its_npc_in_an_older_version_says_so_and_can_be_mended(gm, plan, ogre, rat):
    Character.objects.filter(pk=ogre.pk).update(void=True)
    assert "A deleted NPC" in gm.get(scenario_of(plan)).text
    edit_form(gm, plan).send(gm, numbers=[1])
    assert fresh(plan).cast == [[rat.pk, 1]]


def test_a_planned_npc_at_0_health_sends_a_copy(afield, plan, ogre):
    afield.do(health.adjust, character=ogre, track="physical", points=-99)
    afield.do(preparation.start_plan, plan=plan)
    assert afield.campaign.characters.get(status="engaged").name == "Ogre 2"
