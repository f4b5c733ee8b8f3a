"""Starting a ready mission from the home page."""

import pytest

from campaigns.models import Campaign
from story.progress import current_scene

pytestmark = pytest.mark.any_database


def test_one_request_sent_twice_makes_one_campaign_at_the_first_scene_with_its_squad_on_offer(gm):
    for _tap in range(2):
        response = gm.post("/tonight/", {"mission": "lesson", "players": 5, "key": "a"})
    campaign = Campaign.objects.get()
    mission = campaign.missions.get()
    assert response.url == f"/c/{campaign.slug}/table/"
    assert mission.pot == 20
    assert current_scene(mission.scenes.all()) == mission.scenes.first()
    assert [one.is_offered for one in campaign.characters.filter(status="squad")] == [True] * 5
    assert 'id="hand-out"' in gm.get(response.url).text


@pytest.mark.parametrize(("field", "fault"), [({"mission": "../x"}, "Mission — "), ({"players": 99}, "Players — ")])
def test_a_wrong_choice_is_named_and_makes_no_campaign(gm, field, fault):
    assert fault in gm.post("/tonight/", {"mission": "lesson", "players": 4} | field).text
    assert not Campaign.objects.exists()
