"""A mission goes out to a file, and comes back in another campaign as it was prepared."""

import io
import json
import zipfile

import pytest
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.utils import translation

from campaigns.access import Role, Viewer
from campaigns.models import Campaign
from campaigns.words import Emblem
from core import files
from sessions.moves import gear, preparation
from story import marks
from story.moves import clocks, scenes, showing
from tests.office.test_commands import fails, run
from tests.story.test_outline import PIE, filed, named
from tests.support import fresh, present, set_house
from transfer import mission_file, mission_import, parts


def exported(mission):
    mission_file.write(fresh(mission), file := io.BytesIO())
    return file.getvalue()


def imported(campaign, content):
    return mission_import.from_file(Viewer(campaign, Role.OWNER), io.BytesIO(content), "file")


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(file := io.BytesIO(), "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def manifest(**fields):
    return {"mission.json": json.dumps({"format": "trash-jdr mission", "version": 1, "title": "T"} | fields)}


def rename(game, row, name):
    game.do(lambda move: move.change(move.fetch(row), name=name))


@pytest.fixture
def pie(campaign):
    return filed(campaign)


@pytest.fixture
def elsewhere(owner):
    return Campaign.objects.create(owner=owner, name="Fridays")


def test_the_file_is_made_of_readable_parts(pie):
    members = unzipped(exported(pie))
    assert list(members) == [
        *("scenes/01-the-wall.md", "scenes/02-scene-2.md", "mission.json"),
        *("portraits/soeur-brioche.jpg", "pictures/map.jpg"),
    ]
    assert members["scenes/01-the-wall.md"].decode() == PIE["scenes"][0]["text"] + "\n"
    written = json.loads(members["mission.json"])
    assert written["dossiers"] == [PIE["dossiers"][0] | {"picture": "pictures/map.jpg"}]
    assert written["briefing"] == PIE["briefing"]
    assert written["npcs"][0]["notes"] == "She knows."
    assert written["encounters"][0]["dice"] == 9


def test_a_trip_changes_nothing_not_even_the_pictures(pie, elsewhere):
    assert exported(imported(elsewhere, exported(pie))) == exported(pie)


def test_a_mission_that_was_played_leaves_as_it_was_prepared(pie, game, squad):
    before = exported(pie)
    clock, dossier, _nun, plan, loot, _ladle = named(pie)
    game.do(scenes.start, draft=pie)
    game.do(clocks.advance, clock=clock)
    game.do(clocks.reveal, clock=clock)
    game.do(showing.show_dossier, dossier=dossier)
    game.do(gear.hand_over, item=loot, to=squad[0])
    game.do(preparation.start_plan, plan=plan)
    assert exported(pie) == before


def test_it_holds_the_missions_other_encounters_and_clocks_and_nothing_else(campaign):
    written = json.loads(unzipped(exported(filed(campaign, PIE | {"scenes": []})))["mission.json"])
    assert written.keys() & {"clocks", "encounters", "npcs", "dossiers", "loot"} == {"clocks", "encounters", "npcs"}


@pytest.mark.parametrize("name", ["Atlas", "Minuit", "Force 12", "Geese"])
def test_a_renamed_thing_is_still_the_one_that_its_scene_names(pie, game, elsewhere, name):
    rename(game, game.campaign.dossiers.get(), name)
    arrived = named(imported(elsewhere, exported(pie)))
    assert [(type(thing), thing.name) for thing in arrived] == [(type(thing), thing.name) for thing in named(pie)]


def test_namesakes_stay_apart_in_an_encounter(pie, game, elsewhere):
    rename(game, game.campaign.characters.get(name="Goose"), "Sœur Brioche")
    cast = imported(elsewhere, exported(pie)).plans.get().cast
    assert [elsewhere.characters.get(pk=pk).strength for pk, _number in cast] == [4, 1]


def test_an_npc_keeps_its_looks(pie, campaign, elsewhere):
    campaign.characters.update(face=7, emblem=Emblem.values[0])
    imported(elsewhere, exported(pie))
    assert set(elsewhere.characters.values_list("face", "emblem")) == {(7, Emblem.values[0])}


def test_a_shredded_npc_leaves_its_encounter(pie, campaign, elsewhere):
    campaign.characters.filter(name="Goose").update(void=True)
    assert len(imported(elsewhere, exported(pie)).plans.get().cast) == 1


def test_rolls_written_with_house_names_are_rolls_in_another_campaign(campaign, elsewhere):
    set_house(campaign, secondary_names={"strength": "Biceps"})
    mission = mission_import.from_text(Viewer(campaign, Role.OWNER), "[[Lift: Biceps, Hard]]")
    text = imported(elsewhere, exported(mission)).scenes.get().text
    assert marks.rolls_in(text, elsewhere.house) == [marks.PreparedRoll("Lift", "strength", "hard")]


def test_it_may_be_unzipped_edited_in_notepad_and_zipped_again(pie, elsewhere):
    members = unzipped(exported(pie)) | {"scenes/01-the-wall.md": "Cœur\r\n[[Map]]\r\n".encode("cp1252")}
    again = {f"La tarte\\{name}": content for name, content in members.items()} | {"__MACOSX/._mission.json": b"\0"}
    assert imported(elsewhere, zipped(again)).scenes.first().text == "Cœur\n[[Map]]"


@pytest.fixture
def folder(pie, tmp_path):
    """In two languages, which share their pictures."""
    folder = tmp_path / "pie"
    zipfile.ZipFile(io.BytesIO(exported(pie))).extractall(folder)
    english = (folder / "mission.json").rename(folder / "mission.en.json").read_text(encoding="utf-8")
    (folder / "mission.fr.json").write_text(english.replace("The pie", "La tarte"), encoding="utf-8")
    return folder


@pytest.mark.parametrize(("language", "title"), [("en", "The pie"), ("fr", "La tarte")])
def test_a_folder_is_read_in_the_readers_language(folder, elsewhere, language, title):
    with translation.override(language):
        assert mission_import.from_path(Viewer(elsewhere, Role.OWNER), folder).title == title
    assert elsewhere.dossiers.get().picture


def test_a_reader_whose_language_it_lacks_gets_english(folder, elsewhere):
    (folder / "mission.fr.json").rename(folder / "mission.de.json")
    with translation.override("fr"):
        assert mission_import.from_path(Viewer(elsewhere, Role.OWNER), folder).title == "The pie"


def test_a_folder_gives_nothing_from_outside_itself(folder, elsewhere):
    scene = folder / "scenes/01-the-wall.md"
    scene.symlink_to(scene.rename(folder.parent / "outside.md"))
    assert "01-the-wall.md — This file is missing." in fails("import_mission", elsewhere.slug, folder)


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        (zipped(manifest())[:60], "damaged or cut short"),
        (zipped({"word/document.xml": ""}), "no mission.json"),
        (zipped({"a/mission.json": "", "b/mission.json": ""}), "several missions"),
        (zipped({"mission.json": "{"}), "mission.json — The file is cut short"),
        (zipped(manifest(format="tetro-deck")), "not a mission file"),
        (zipped(manifest(version=2)), "version 2 .* up to 1"),
        (zipped(manifest(colour="red")), "colour: the app does not know"),
        (zipped(manifest(scenes=[{"file": "../a.md"}, 3])), r"\.\./a.md — This file is missing"),
        (zipped(manifest(scenes=[3])), "scenes > 1"),
        (zipped(manifest(scenes=[{"file": "a.md"}]) | {"a.md": "a" * 20_001}), "a.md — A scene has 20000"),
        (zipped(manifest(scenes=[{"file": "a.md"}]) | {"a.md": "a" * 10**6}), "a.md — The file is too large"),
        (zipped(manifest(dossiers=[{"name": "A", "picture": "a.png"}])), "a.png — This file is missing"),
        (zipped(manifest(), zipfile.ZIP_STORED).replace(b'"T"', b'"U"'), "mission.json — This file is damaged"),
        (zipped(manifest(), zipfile.ZIP_BZIP2), "unusual compression"),
        (zipped(dict.fromkeys(map(str, range(parts.MAX_PARTS + 9)), "")), "more than 2000 files"),
    ],
    ids=range(15),
)
def test_a_bad_file_says_what_and_where_and_stores_nothing(campaign, content, fault):
    before = present()
    with pytest.raises(ValidationError, match=fault):
        imported(campaign, content)
    assert present() == before


def test_a_zip_is_bounded_by_what_it_unpacks_to(campaign, monkeypatch):
    monkeypatch.setattr(files, "MAX_WITH_PICTURES", 10_000)
    with pytest.raises(ValidationError, match="Unpacked"):
        imported(campaign, zipped(manifest() | {"padding": "a" * 10_000}))


def test_the_commands_carry_a_mission_across(pie, elsewhere, tmp_path):
    run("export_mission", "thursdays", pie.pk, "-o", tmp_path / "pie")
    printed = json.loads(run("import_mission", "fridays", tmp_path / "pie"))
    assert printed["id"] == elsewhere.missions.get().pk
    assert printed["unknown"] == ["Ghost"]


def test_another_campaigns_mission_is_not_exported(pie, elsewhere, tmp_path):
    assert "no mission with the id" in fails("export_mission", "fridays", pie.pk, "-o", tmp_path / "pie")
    assert not (tmp_path / "pie").exists()


def test_the_page_sends_the_file(pie, gm, game):
    response = gm.get(game.url("export_mission", pie.pk))
    assert response["Content-Disposition"] == 'attachment; filename="the-pie.zip"'
    assert b"".join(response.streaming_content) == exported(pie)


def test_a_drafts_public_clock_is_public_where_it_is_imported(pie, campaign, tmp_path):
    pie.clocks.update(is_public=True)
    call_command("export_mission", campaign.slug, pie.pk, "-o", tmp_path / "pie.zip")
    call_command("import_mission", campaign.slug, tmp_path / "pie.zip")
    assert campaign.missions.order_by("pk").last().clocks.get().is_public
