"""What the names in a scene stand for, through renames."""

import pytest

from sessions.moves import preparation
from story.moves import dossiers, naming, shredding
from tests.story.writing import Editor, add_scene, links_of, text_today
from tests.support import fresh, make


@pytest.fixture
def cook(campaign):
    return campaign.dossiers.create(name="Cook")


@pytest.fixture
def nun(campaign):
    return campaign.dossiers.create(name="Nun")


def rename(game, dossier, name):
    game.do(dossiers.edit, dossier=dossier, name=name)


def swap(game, one, other):
    for dossier, name in ((one, "Spare"), (other, one.name), (one, other.name)):
        rename(game, dossier, name)


def things_in(scene):
    return links_of(scene).things_in(fresh(scene))


def test_a_name_is_found_in_any_case_and_without_accents(game, draft):
    npc = make(game.campaign, "Sœur Éloïse", is_npc=True, status="reserve")
    assert things_in(add_scene(game, draft, "[[soeur eloise]]")) == [npc]


def test_a_member_of_the_squad_is_not_a_thing_to_name(game, draft, squad):
    scene = add_scene(game, draft, "[[Ana]]")
    assert links_of(scene).unknown_in(scene) == ["Ana"]


def test_a_rename_shows_in_the_text_and_keeps_a_label(game, draft, cook):
    scene = add_scene(game, draft, "[[Cook]] and [[cook|the fat man]]")
    rename(game, cook, "Chef")
    assert text_today(scene) == "[[Chef]] and [[Chef|the fat man]]"


def test_a_thing_made_after_its_scene_survives_a_rename(game, draft):
    scene = add_scene(game, draft, "[[Map]]")
    rename(game, game.campaign.dossiers.create(name="Map"), "Chart")
    assert text_today(scene) == "[[Chart]]"


def test_a_newcomer_with_the_old_name_does_not_take_the_link(game, draft, cook):
    scene = add_scene(game, draft, "[[Cook]]")
    rename(game, cook, "Chef")
    game.campaign.dossiers.create(name="Cook")
    assert things_in(scene) == [cook]


def test_a_former_name_typed_afresh_means_its_new_owner(gm, game, draft, cook):
    scene = add_scene(game, draft, "[[Cook]]")
    rename(game, cook, "Chef")
    newcomer = game.campaign.dossiers.create(name="Cook")
    Editor(gm, game, scene).save(text="[[Chef]] hires [[Cook]]")
    assert things_in(scene) == [cook, newcomer]


def test_a_new_name_that_reads_as_a_roll_leaves_the_link_as_written(game, draft, cook):
    scene = add_scene(game, draft, "[[Cook]]")
    rename(game, cook, "Strength 12")
    assert text_today(scene) == "[[Cook]]"


def test_a_shredded_thing_gets_its_link_back_on_undo_even_after_an_edit(gm, game, draft, cook):
    scene = add_scene(game, draft, "[[Cook]]")
    rename(game, cook, "Chef")
    game.do(shredding.shred, subject=cook)
    Editor(gm, game, scene).save(text="[[Cook]] sleeps")
    game.undo()
    assert text_today(scene) == "[[Chef]] sleeps"


def test_a_clock_belongs_to_its_own_mission(game, draft):
    game.do(naming.make, scene=add_scene(game, draft, "[[Dawn]]"), name="Dawn", kind="clock")
    game.do(preparation.draft, title="Other")
    assert things_in(add_scene(game, game.campaign.missions.get(title="Other"), "[[Dawn]]")) == []


def test_a_rename_while_the_editor_is_open_is_no_clash(gm, game, draft, cook):
    editor = Editor(gm, game, add_scene(game, draft, "[[Cook]] sleeps."))
    rename(game, cook, "Chef")
    assert editor.save(text="[[Cook]] snores.").json()["text"] == "[[Chef]] snores."


def test_a_swap_while_the_editor_is_open_leaves_each_in_its_place(gm, game, draft, cook, nun):
    scene = add_scene(game, draft, "[[Cook]] fears [[Nun]].")
    editor = Editor(gm, game, scene)
    swap(game, cook, nun)
    editor.save(text="[[Cook]] loves [[Nun]].")
    assert editor.seen["text"] == "[[Nun]] loves [[Cook]]."
    editor.save(text="[[Nun]] marries [[Cook]].")
    assert things_in(scene) == [cook, nun]
