"""A campaign file holds the story, and its pictures are read from it one at a time."""

import base64
import json

import pytest
from django.core.exceptions import ValidationError

from story.moves import scenes, showing
from tests.story.test_outline import filed, named
from tests.support import JPEG, picture, present, text_of
from tests.transfer.test_campaign_file import tampered
from transfer import campaign_file


@pytest.fixture
def exported(game, squad):
    mission = filed(game.campaign)
    filed(game.campaign, {"title": "Another", "clocks": ["Noon"]})
    game.do(scenes.start, draft=mission)
    game.do(showing.show_dossier, dossier=named(mission)[1])
    return campaign_file.export(game.campaign)


def test_the_story_comes_back_whole_and_linked_to_its_own_things(exported):
    arrived = campaign_file.import_campaign(exported.encode(), None)
    assert json.loads(campaign_file.export(arrived).replace("thursdays-2", "thursdays")) == json.loads(exported)
    assert arrived.dossiers.get() in named(arrived.missions.get(title="The pie"))


def test_the_page_sends_the_same_file(exported, gm, game):
    assert text_of(gm.get(game.url("export_campaign"))) == exported


@pytest.mark.slow
@pytest.mark.parametrize(
    ("path", "value", "fault"),
    [
        (["pictures", 0, "jpeg"], base64.b64encode(picture("PNG")).decode(), "pictures > 1 — This is not a whole JPEG"),
        (["pictures", 0, "jpeg"], base64.b64encode(JPEG).decode(), "pictures > 1 — .* does not match"),
        (["pictures", 0, "jpeg"], "@9", "pictures > 1 is damaged"),
        (["pictures", 0, "digest"], "0" * 32, "does not match"),
        (["pictures", 0, "width"], 61, "does not match"),
        (["scenes", 0, "links"], {"map": "dossier-9"}, "scenes > 1 is damaged"),
        (["scenes", 0, "links"], {"map": "character-1"}, "scenes > 1 is damaged"),
        (["scenes", 0, "links"], {"map": "clock-2"}, "scenes > 1 is damaged"),
        (["scenes", 1, "entered_at"], [1], "scenes > 2 — The log does not say"),
        (["showings", 0, "text"], "Both", "showings > 1 — What is shown is one"),
        (["showings", 0, "sequence"], 99, "showings > 1 is damaged"),
    ],
    ids=range(11),
)
def test_a_tampered_story_is_refused(exported, path, value, fault):
    before = present()
    with pytest.raises(ValidationError, match=fault):
        campaign_file.import_campaign(tampered(path, value)(exported).encode(), None)
    assert present() == before


def test_a_file_cannot_show_a_players_character_as_an_npc(exported):
    document = json.loads(exported)
    player = next(one["id"] for one in document["characters"] if not one["is_npc"])
    document["showings"][0] |= {"dossier_id": None, "npc_id": player}
    with pytest.raises(ValidationError, match="showings > 1 — What is shown is one"):
        campaign_file.import_campaign(json.dumps(document).encode(), None)
