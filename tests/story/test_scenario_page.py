"""Writing a mission: scenes, whole documents, encounters, clocks and loot."""

import base64
from pathlib import Path

import pytest

from sessions.moves import gear, missions, notes
from story.moves import naming, scenes
from story.moves.notes import write_gm_notes
from tests.story.writing import Editor, add_scene, address, links_of
from tests.support import JPEG, fresh, make, upload
from tests.table.forms import forms

SAMPLE = (Path(__file__).parent / "samples/scenario.md").read_text()


def titles(mission):
    return [scene.title for scene in mission.scenes.all()]


def form_for(gm, mission, move, query=""):
    return forms(gm.get(address(mission, query)), move)[0]


def named(game, mission, name, kind):
    scene = add_scene(game, mission, f"[[{name}]]")
    game.do(naming.make, scene=scene, name=name, kind=kind)
    return links_of(scene).things_in(fresh(scene))[0]


# Scenes


def test_drafting_a_mission_leads_to_its_page_and_a_second_tap_to_the_same(gm, game):
    first, second = (gm.post(game.url("play:new_mission"), {"title": "Pie", "key": "k"}) for _tap in range(2))
    assert first.url == second.url == address(game.campaign.missions.get())


def test_a_new_scene_opens_and_a_second_tap_adds_none(gm, game, draft):
    first, second = (gm.post(game.url("play:new_scene", draft.pk), {"key": "k"}) for _tap in range(2))
    assert first.url == second.url == address(draft, f"?scene={draft.scenes.get().pk}")


def test_the_preview_points_out_a_typo_and_an_npc_who_has_fallen(gm, game, draft):
    make(game.campaign, "Brother Anselm", is_npc=True, status="dead")
    add_scene(game, draft, "[[Brother Anselm]] [[brother anslem]] [[Cunning, Hrad]] [[Abbey]]")
    page = gm.get(address(draft)).text
    assert "NPC, out of the fight for good" in page
    assert page.count("Did you mean <b>Brother Anselm</b>?") == 1
    assert page.count("If this is a roll") == 1


def test_saving_writes_no_entry(gm, game, draft):
    scene, entries = add_scene(game, draft), game.campaign.entries.count()
    Editor(gm, game, scene).save(title="Wall", text="High.")
    assert fresh(scene).text == "High."
    assert game.campaign.entries.count() == entries


def test_two_gms_edit_different_lines_and_fields(gm, game, draft):
    scene = add_scene(game, draft, "wall\nyard")
    first, second = Editor(gm, game, scene), Editor(gm, game, scene)
    first.save(title="Abbey", text="WALL\nyard")
    second.save(text="wall\nYARD")
    assert second.seen["text"] == "WALL\nYARD"
    assert second.seen["title"] == "Abbey"


def test_a_clash_is_pointed_out(gm, game, draft):
    scene = add_scene(game, draft, "wall")
    first, second = Editor(gm, game, scene), Editor(gm, game, scene)
    first.save(text="gate")
    second.save(text="moat")
    assert "Two people changed the same lines" in gm.get(address(draft)).text


def test_a_text_over_the_limit_is_refused_with_its_excess(gm, game, draft):
    assert "3 characters too many" in Editor(gm, game, add_scene(game, draft)).save(text="x" * 20_003).text


@pytest.mark.parametrize("seen", ['{"text": 3, "title": [], "links": {"a": {}}}', '{"links": 7}', "{"])
def test_an_edit_with_a_senseless_start_simply_wins(gm, game, draft, seen):
    scene = add_scene(game, draft, "old")
    gm.post(game.url("play:save_scene"), {"scene": scene.pk, "text": "[[a]]", "seen": seen})
    assert fresh(scene).text == "[[a]]"


def test_a_scene_moves_once_however_often_it_is_asked(gm, game, draft):
    first, *_others = (add_scene(game, draft, title=title) for title in "ABC")
    _up, down = forms(gm.get(address(draft, f"?scene={first.pk}")), "move-scene")
    down.send(gm)
    down.send(gm)
    assert titles(draft) == ["B", "A", "C"]


def test_a_shredded_scene_is_brought_back_from_its_page_even_later(gm, game, draft):
    _first, second, _third = (add_scene(game, draft, title=title) for title in "ABC")
    form_for(gm, draft, "shred", f"?scene={second.pk}").send(gm)
    game.do(notes.note, text="Hm")
    form_for(gm, draft, "undo", f"?scene={second.pk}").send(gm)
    assert titles(draft) == ["A", "B", "C"]


def test_an_editor_is_told_that_its_scene_was_shredded(gm, game, draft):
    editor = Editor(gm, game, add_scene(game, draft))
    form_for(gm, draft, "shred").send(gm)
    assert "deleted elsewhere" in editor.save(text="Late").text


def test_the_page_opens_on_the_scene_being_played(gm, afield):
    _first, second = (add_scene(afield, afield.mission) for _each in range(2))
    afield.do(scenes.go_to, scene=second)
    assert gm.get(address(afield.mission)).context["scene"] == second


def test_an_ended_mission_is_read_but_not_edited(gm, afield):
    add_scene(afield, afield.mission, "A high wall.")
    afield.do(missions.end, outcome="success")
    page = gm.get(address(afield.mission))
    assert "A high wall." in page.text
    assert forms(page, "edit-scene") == []


def test_the_preview_has_thresholds_for_the_squad_and_keeps_html_as_text(gm, game, draft):
    make(game.campaign)
    add_scene(game, draft, "[[<i>Dig</i>: Strength, Hard]] <script> [[<u>]]")
    page = gm.get(address(draft)).text
    assert '&lt;i&gt;Dig&lt;/i&gt; · Strength, Hard <b title="Threshold">6</b>' in page
    assert "<script>" not in page
    assert "<u>" not in page


def test_the_page_asks_no_more_of_the_database_for_more_things(gm, game, draft, django_assert_max_num_queries):
    for number, kind in enumerate(["npc", "encounter", "item", "clock", "place"] * 2):
        named(game, draft, f"Thing {number}", kind)
    add_scene(game, draft, " ".join(f"[[Thing {number}]]" for number in range(10)))
    url = address(draft, f"?scene={draft.scenes.last().pk}")
    with django_assert_max_num_queries(13):
        gm.get(url)


# Whole documents


def test_a_pasted_document_gives_scenes_notes_and_a_missing_title_once(gm, game):
    gm.post(game.url("play:new_mission"))
    mission = game.campaign.missions.get()
    for _tap in range(2):
        gm.post(game.url("play:add_document", mission.pk), {"text": SAMPLE, "key": "k"})
    assert titles(mission) == ["Le mur du potager", "La basse-cour", "Les cuisines", "Gontran a un petit creux"]
    assert fresh(mission).title == "La Tarte du paladin"
    assert fresh(mission).gm_notes.count("Rapporter la tarte") == 1


def test_a_file_keeps_the_title_and_the_notes_that_the_gm_wrote(gm, game, draft):
    game.do(write_gm_notes, subject=draft, gm_notes="Mine.")
    gm.post(game.url("play:add_document", draft.pk), upload(SAMPLE.encode("cp1252")))
    assert fresh(draft).title == "Pie"
    assert fresh(draft).gm_notes.startswith("Mine.\n\nRapporter la tarte bénite")


@pytest.mark.parametrize(("blank", "left"), [({}, []), ({"title": "Intro"}, ["Intro"]), ({"text": "Hm"}, ["Scene 1"])])
def test_a_document_replaces_only_an_untouched_scene(gm, game, draft, blank, left):
    scene = add_scene(game, draft, **blank)
    gm.post(game.url("play:add_document", draft.pk), {"text": "## A\n## B", "blank": scene.pk})
    assert titles(draft) == [*left, "A", "B"]


def test_a_documents_picture_becomes_a_dossier_whatever_its_namesakes(gm, game, draft):
    game.campaign.dossiers.create(name="Picture 1")
    text = f"![](data:image/jpeg;base64,{base64.b64encode(JPEG).decode()})"
    gm.post(game.url("play:add_document", draft.pk), {"text": text})
    scene = draft.scenes.get()
    assert links_of(scene).things_in(scene)[0].picture.width == 8


@pytest.mark.parametrize(
    ("data", "fault"),
    [
        ({"text": " "}, "Paste a text"),
        ({"text": "## A\n" * 50}, "50 scenes at most"),
        ({"text": "![](data:image/png;base64,AAAA)"}, "Picture 1 — This is not a whole"),
    ],
)
def test_a_faulty_document_says_why_and_adds_nothing(gm, game, draft, data, fault):
    add_scene(game, draft)
    assert fault in gm.post(game.url("play:add_document", draft.pk), data).text
    assert draft.scenes.count() == 1


@pytest.mark.parametrize("content", [rb"{\rtf1 Wall}", b"PK\3\4\24\0\0\0\x81\x8d\0word/document.xml"])
def test_a_word_processors_file_is_refused_with_a_way_round(gm, game, draft, content):
    assert "Paste its text here" in gm.post(game.url("play:add_document", draft.pk), upload(content)).text


@pytest.mark.parametrize(
    ("written", "made", "left"),
    [("Secret.\n## Wall\nHigh.\n## Yard", ["Wall", "Yard"], "Secret."), ("Just prose.", ["Scene 1"], "")],
)
def test_notes_become_scenes(gm, game, draft, written, made, left):
    game.do(write_gm_notes, subject=draft, gm_notes=written)
    form_for(gm, draft, "scenes-from-notes").send(gm)
    assert titles(draft) == made
    assert fresh(draft).gm_notes == left


# Encounters, clocks and loot


def test_a_named_encounter_is_filled_with_an_npc_made_there(gm, game, draft):
    plan = named(game, draft, "Geese", "encounter")
    form_for(gm, draft, "edit-plan").send(gm, new_name="Goose", new_number=3, new_score=4)
    goose = game.campaign.characters.get()
    assert fresh(plan).cast == [[goose.pk, 3]]
    assert goose.cunning == 4


def test_an_npc_who_is_on_file_is_not_made_again(gm, game, draft):
    make(game.campaign, "Goose", is_npc=True, status="reserve")
    form = form_for(gm, draft, "plan")
    assert "already exists" in gm.post(form.action, form.fields | {"name": "Yard", "new_name": "goose"}).text


def test_a_drafts_clock_is_edited_without_an_entry(gm, game, draft):
    clock, entries = named(game, draft, "Dawn", "clock"), game.campaign.entries.count()
    form_for(gm, draft, "edit-clock").send(gm, name="Dusk", segments=12, is_public="on")
    assert draft.clocks.filter(pk=clock.pk, name="Dusk", segments=12, is_public=True).exists()
    assert game.campaign.entries.count() == entries


@pytest.mark.parametrize("segments", [1, 13])
def test_a_clock_has_2_to_12_segments(gm, game, draft, segments):
    data = {"mission": draft.pk, "name": "Dawn", "segments": segments}
    assert "Segments — " in gm.post(game.url("play:add-clock"), data).text


def test_a_running_clock_is_revealed_under_its_new_name_and_undo_keeps_that(gm, afield, phones):
    clock = named(afield, afield.mission, "Traitor", "clock")
    form_for(gm, afield.mission, "edit-clock").send(gm, name="Midnight", is_public="on")
    log = phones[0].get(afield.url("play:log")).text
    assert "A clock is ticking: “Midnight”" in log
    assert "Traitor" not in log
    afield.undo()
    assert not fresh(clock).is_public
    assert fresh(clock).name == "Midnight"


def test_a_public_clock_added_in_play_is_announced_once(gm, afield):
    data = {"mission": afield.mission.pk, "name": "Dawn", "is_public": "on", "key": "k"}
    for _tap in range(2):
        gm.post(afield.url("play:add-clock"), data)
    assert afield.mission.clocks.get().is_public
    assert afield.campaign.entries.filter(kind="clock_revealed").count() == 1


def test_a_deleted_clock_has_its_undo_on_the_page(gm, game, draft):
    named(game, draft, "Dawn", "clock")
    form_for(gm, draft, "shred", "?orders").send(gm)
    form_for(gm, draft, "undo").send(gm)
    assert draft.clocks.exists()


def test_named_loot_gets_a_power_in_secret_and_undo_takes_it_back(gm, game, draft):
    item = named(game, draft, "Pin", "item")
    form_for(gm, draft, "edit-item").send(gm, weight=2, price=30, effect="add", amount=3)
    assert fresh(item).power.amount == 3
    assert fresh(item).price == 30
    assert game.campaign.entries.last().secret
    game.undo()
    assert fresh(item).gear == item.gear


def test_loot_that_was_revealed_meanwhile_is_not_edited(gm, game, draft):
    item = named(game, draft, "Pin", "item")
    form = form_for(gm, draft, "edit-item")
    game.do(gear.reveal, item=item)
    assert "already revealed" in gm.post(form.action, form.fields | {"weight": 2}).text
