"""Where the demo leaves its last mission."""

import pytest
from django.utils import translation

from campaigns.access import Role, Viewer
from campaigns.models import Campaign
from office import demo
from office.demo.stories import MARK
from story import marks
from story.links import Links
from story.models import Dossier
from story.progress import current_scene


@pytest.mark.slow
@pytest.mark.parametrize("language", ["fr", "en"])
def test_the_demo_stops_in_a_scene_that_has_one_of_everything(db, language):
    with translation.override(language):
        demo.install(seed=1, rolls=0)
    campaign = Campaign.objects.get()
    mission = campaign.missions.get(status="running")
    links, scenes = Links.read(campaign, mission), list(mission.scenes.all())
    scene = current_scene(scenes)
    assert [name for one in scenes for name in links.unknown_in(one)] == []
    assert {type(one).__name__ for one in links.things_in(scene)} == {"Character", "Plan", "Item", "Clock", "Dossier"}

    last_roll = campaign.entries.filter(kind="roll").last()
    assert last_roll.facts["description"] == marks.rolls_in(scene.text, campaign.house)[0].label
    assert not campaign.entries.filter(sequence__gte=last_roll.sequence, secret=True).exists()
    assert campaign.showings.last().dossier.picture

    gm = Viewer(campaign, Role.OWNER)
    known = [Dossier.visible_to(gm.as_player(seat)).count() for seat in campaign.seats.all()]
    assert sorted(known) == [1, 1, 1, 2]
    assert [MARK in one.name for one in campaign.dossiers.all()] == [False, False, True]
    assert [MARK in one.name for one in mission.clocks.all()] == [not one.is_public for one in mission.clocks.all()]
