"""A written scenario becomes a draft, from the command and from the page."""

import base64
import json

import pytest

from tests.office.test_commands import fails, run
from tests.story.test_document import SAMPLE, TITLES
from tests.support import JPEG, picture, present, upload


@pytest.fixture
def sample(tmp_path):
    (tmp_path / "sample.md").write_text(SAMPLE, encoding="utf-16")
    return tmp_path / "sample.md"


def test_the_command_prints_the_scenes_their_rolls_and_the_unknown_names(campaign, sample):
    campaign.dossiers.create(name="plan de l’abbaye")
    rolls = [
        [{"characteristic": "physique", "difficulty": "medium"}, {"characteristic": "strength", "difficulty": "hard"}],
        [{"characteristic": "patter", "difficulty": "easy"}],
        [{"characteristic": "perception", "threshold": 14}],
        [],
    ]
    assert json.loads(run("import_mission", "thursdays", sample)) == {
        "id": campaign.missions.get().pk,
        "title": "La Tarte du paladin",
        "scenes": [{"title": title, "rolls": some} for title, some in zip(TITLES, rolls, strict=True)],
        "unknown": ["Minuit", "Sœur Brioche", "Rouleau à pâtisserie sacré", "Gontran et ses oies"],
    }


def test_a_check_prints_the_same_and_stores_nothing(campaign, sample):
    before, checked = present(), json.loads(run("import_mission", "thursdays", sample, "--check"))
    assert present() == before
    assert checked == json.loads(run("import_mission", "thursdays", sample)) | {"id": None}


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        (b"", "is empty"),
        (b" \n", "no text"),
        (JPEG, "neither a mission file nor plain text"),
        (b"{\\rtf1 Titre}", "neither a mission file nor plain text"),
        (b'{"format": "trash-jdr campaign"}', "This is JSON"),
        (b"![](data:image/png;base64,QUJDR)", "Picture 1 — This file is damaged"),
    ],
    ids=range(6),
)
def test_what_is_no_scenario_is_refused(campaign, sample, content, fault):
    sample.write_bytes(content)
    assert fault in fails("import_mission", "thursdays", sample)


def test_a_pasted_scenario_leads_to_its_editor(gm, game):
    response = gm.post(game.url("import_mission"), {"text": SAMPLE.replace("\n", "\r\n")})
    assert response["Location"] == game.url("play:scenario", game.campaign.missions.get().pk)


def test_a_refusal_keeps_the_pasted_text(gm, game):
    text = "\n# T\n## La cour\n" + "a" * 20_001
    response = gm.post(game.url("import_mission"), {"text": text})
    assert "“La cour” has 20001 characters" in response.text
    assert f">\n{text}</textarea>" in response.text


def test_a_document_with_no_title_takes_its_files_name(gm, game):
    gm.post(game.url("import_mission"), upload(b"Un mur.", "La tarte.txt"))
    assert game.campaign.missions.get().title == "La tarte"


def test_the_same_file_sent_twice_is_one_draft_and_another_file_is_another(gm, game):
    for content in (b"# A", b"# A", b"# B"):
        gm.post(game.url("import_mission"), upload(content) | {"key": "same"})
    assert sorted(game.campaign.missions.values_list("title", flat=True)) == ["A", "B"]


def test_a_picture_in_a_document_becomes_a_dossier_that_its_scene_names(gm, game):
    data = base64.b64encode(picture("PNG")).decode()
    gm.post(game.url("import_mission"), upload(f"![][image1]\n\n[image1]: <data:image/png;base64,{data}>".encode()))
    dossier = game.campaign.dossiers.get()
    assert dossier.picture
    assert game.campaign.missions.get().scenes.get().links == {"picture 1": f"dossier-{dossier.pk}"}


def test_the_campaigns_page_leads_to_it(gm, game):
    assert game.url("import_mission") in gm.get(game.url("campaign")).text
