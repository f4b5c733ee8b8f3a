"""`[[Name]]` in notes, dossiers and the GM's notes."""

import re

import pytest

from campaigns.access import Role, Viewer
from campaigns.models import Campaign
from core import prose
from sessions.moves import notes, npcs
from sessions.moves.undo import undo
from story import mentions
from story.known import key_of
from story.moves import dossiers, scenes, showing, shredding
from story.moves.filing import file_outline
from story.moves.notes import write_gm_notes
from story.outline import Outline
from table import reader
from tests.story.writing import add_scene
from tests.support import fresh, make, text_of
from tests.table.forms import forms
from transfer import campaign_file
from transfer.mission_outline import Outliner


def links(response):
    """The last part of each address, by its words."""
    return {words: key for key, words in re.findall(r'class="mention" href="[^"]*/([^/"]+)/">(.*?)</a>', response.text)}


def in_log(client, game):
    return links(client.get(game.url("play:log")))


def dossier(game, name, **fields):
    return game.campaign.dossiers.create(name=name, **fields)


def rename(game, row, name):
    row = fresh(row)
    game.do(dossiers.edit, dossier=row, name=name, text=row.text, gm_notes=row.gm_notes)


def rename_npc(game, npc, name):
    return game.do(lambda move: move.log(notes.Note(text=move.change(move.fetch(npc), name=name).name), secret=True))


def as_edited(game, row, field="gm_notes"):
    return mentions.to_edit(Viewer(game.campaign, Role.OWNER), fresh(row), field)


@pytest.fixture
def abbey(game):
    return dossier(game, "L’Abbaye", is_public=True)


@pytest.fixture
def ogre(game):
    return make(game.campaign, "Ogre", is_npc=True, status="reserve")


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("[[Ogre]]", "Ogre"),
        ("[[Ogre|<b>him</b>]]", "&lt;b&gt;him&lt;/b&gt;"),
        (r"\[\[Ogre\]\]", "Ogre"),
        ("`[[Ogre]]`", "<code>[[Ogre]]</code>"),
        ("[[ ]]", "[[ ]]"),
    ],
)
def test_where_nothing_links_it_a_name_is_its_words(text, html):
    assert prose.as_html(text) == f'<div class="markdown"><p>{html}</p>\n</div>'


def test_a_note_and_a_comment_link_on_the_log_and_on_the_live_pages(gm, afield, phones, squad, abbey):
    entry = afield.do(notes.note, text="To [[l'abbaye]].")
    afield.do(notes.comment, entry=entry, text="With [[Ana|her]].")
    assert in_log(phones[0], afield) == {"l&#x27;abbaye": key_of(abbey), "her": str(squad[0].pk)}
    assert links(phones[0].get(afield.url("play:phone"))) == in_log(phones[0], afield)
    assert links(gm.get(afield.url("play:table"))) == in_log(phones[0], afield)
    assert links(gm.get(afield.campaign.screen_path)) == {}


def test_a_player_cannot_tell_a_hidden_thing_from_nothing(afield, phones):
    afield.do(notes.note, text="[[Crypt]], [[Spy]] and [[Spare]]")
    before = re.search("<main.*</main>", phones[0].get(afield.url("play:log")).text, re.S)[0]
    dossier(afield, "Crypt")
    make(afield.campaign, "Spy", is_npc=True, status="reserve")
    make(afield.campaign, "Spare", status="reserve")
    assert "<p>Crypt, Spy and Spare</p>" in before
    assert before in phones[0].get(afield.url("play:log")).text


def test_a_name_links_once_it_is_met_and_for_those_who_met_it(afield, phones, ogre):
    crypt = dossier(afield, "Crypt")
    afield.do(notes.note, text="[[Crypt]] [[Ogre]]")
    afield.do(showing.show_dossier, dossier=crypt, seats=[phones[0].seat])
    afield.do(npcs.send_in, npcs=[ogre], numbers=[1])
    assert in_log(phones[0], afield) == {"Crypt": key_of(crypt), "Ogre": key_of(ogre)}
    assert in_log(phones[1], afield) == {"Ogre": key_of(ogre)}
    afield.undo()
    assert in_log(phones[1], afield) == {}


def test_an_npc_shown_to_one_seat_links_for_that_seat_alone(afield, phones, ogre):
    afield.do(notes.note, text="[[Ogre]]")
    afield.do(showing.show_npc, npc=ogre, seats=[phones[0].seat])
    assert in_log(phones[0], afield) == {"Ogre": key_of(ogre)}
    assert in_log(phones[1], afield) == {}


@pytest.mark.parametrize("road", ["play:log", "play:phone", "play:jsonl", "play:csv", "play:md"])
def test_the_name_behind_a_label_reaches_no_player(afield, phones, road):
    dossier(afield, "Traitor")
    afield.do(notes.comment, entry=afield.do(notes.note, text="[[Traitor|a stranger]]"), text="[[Traitor|he]] ran")
    seen = text_of(phones[0].get(afield.url(road)))
    assert "a stranger" in seen
    assert "Traitor" not in seen


def test_a_search_of_the_log_does_not_confirm_the_name_behind_a_label(afield, phones):
    afield.do(notes.note, text="[[Traitor|a stranger]]")
    assert "a stranger" not in phones[0].get(afield.url("play:log"), {"q": "traitor"}).text


@pytest.mark.parametrize("road", ["play:csv", "play:md"])
def test_exports_for_reading_have_no_brackets(gm, afield, road):
    afield.do(notes.comment, entry=afield.do(notes.note, text="To [[Crypt]]."), text="With [[Ogre]].")
    assert re.search(r"To Crypt\..*With Ogre\.", text_of(gm.get(afield.url(road))), re.S)


def test_links_follow_a_swap_and_a_later_note_means_todays_names(gm, afield):
    first, second = dossier(afield, "Tic"), dossier(afield, "Tac")
    afield.do(notes.note, text="[[Tic|one]] [[Tac|two]] [[Tic]]")
    rename(afield, first, "Tac")
    rename(afield, second, "Tic")
    afield.do(notes.note, text="[[Tic|three]]")
    expected = {"one": first, "two": second, "Tac": first, "three": second}
    assert in_log(gm, afield) == {words: key_of(row) for words, row in expected.items()}


def test_a_hidden_things_new_name_is_not_told_even_when_the_text_is_edited(afield, phones, abbey):
    monk = dossier(afield, "Monk")
    afield.do(dossiers.edit, dossier=abbey, text="Ask [[Monk]].")
    afield.do(showing.show_dossier, dossier=abbey)
    rename(afield, monk, "Traitor")
    afield.do(dossiers.edit, dossier=abbey, text=as_edited(afield, abbey, "text") + " Twice.")
    page = phones[0].get(afield.url("play:phone")).text
    assert "Ask Monk. Twice." in page
    assert "Traitor" not in page


def test_a_note_written_before_a_rename_is_undone_keeps_its_link(gm, afield, ogre):
    renaming = rename_npc(afield, ogre, "Troll")
    afield.do(notes.note, text="[[Troll]]")
    afield.do(undo, entry=renaming)
    assert in_log(gm, afield) == {"Ogre": key_of(ogre)}


def test_a_shredded_dossier_gets_its_links_back_with_undo(gm, afield, abbey):
    afield.do(notes.note, text="[[L’Abbaye]]")
    rename(afield, abbey, "Ruin")
    afield.do(shredding.shred, subject=abbey)
    assert in_log(gm, afield) == {}
    afield.undo()
    assert in_log(gm, afield) == {"Ruin": key_of(abbey)}


def test_an_editor_shows_todays_names_in_which_a_former_name_is_free(afield, squad):
    tic = dossier(afield, "Tic")
    afield.do(write_gm_notes, subject=squad[0], gm_notes="[[Tic]]")
    rename(afield, tic, "Tac")
    dossier(afield, "Tic")
    assert as_edited(afield, squad[0]) == "[[Tac]]"
    afield.do(write_gm_notes, subject=squad[0], gm_notes="[[Tic]]")
    assert as_edited(afield, squad[0]) == "[[Tic]]"
    afield.undo()
    assert as_edited(afield, squad[0]) == "[[Tac]]"


def test_undoing_an_edit_brings_back_names_that_were_renamed_since(afield, abbey):
    for text in ("[[L’Abbaye]]", "Nothing"):
        afield.do(write_gm_notes, subject=afield.mission, gm_notes=text)
    rename(afield, abbey, "Ruin")
    afield.undo()
    assert as_edited(afield, afield.mission) == "[[Ruin]]"


def test_an_editor_that_was_open_during_a_rename_saves_without_a_conflict(gm, game, abbey):
    game.do(write_gm_notes, subject=game.campaign, gm_notes="[[L’Abbaye]]")
    (form,) = forms(gm.get(game.url("campaign")), "gm-notes")
    rename(game, abbey, "Ruin")
    form.send(gm, gm_notes="[[L’Abbaye]] burns")
    assert links(gm.get(game.url("campaign"))) == {"Ruin": key_of(abbey)}


def test_a_gm_makes_a_dossier_of_a_name_in_one_tap_and_a_second_adds_none(gm, afield, phones):
    afield.do(notes.note, text="[[Sister Bun]] [[Strength, Easy]]")
    table = gm.get(afield.url("play:table"))
    assert re.findall(r'form="file-person" name="name" value="(.*?)"', table.text) == ["Sister Bun"]
    for key in "ab":
        forms(table, "file-name")[0].send(gm, name="Sister Bun", key=key)
    assert afield.campaign.dossiers.get().kind == "person"
    assert in_log(gm, afield).keys() == {"Sister Bun"}
    assert "file-person" not in phones[0].get(afield.url("play:phone")).text


def test_a_missions_texts_mean_its_own_things_rather_than_older_namesakes(game):
    dossier(game, "Map")
    written = Outline(title="Pie", notes="[[Map]]", dossiers=[{"name": "Map"}], scenes=[{"text": "[[Map]]"}])
    mission = file_outline(Viewer(game.campaign, Role.OWNER), written)
    rename(game, game.campaign.dossiers.last(), "Chart")
    assert Outliner(mission).outline().notes == "[[Chart]]"


def test_links_go_through_the_campaign_file(gm, afield, owner, abbey):
    afield.do(notes.note, text="[[L’Abbaye|noted]]")
    afield.do(write_gm_notes, subject=afield.campaign, gm_notes="[[L’Abbaye|kept]]")
    rename(afield, abbey, "Ruin")
    afield.campaign = campaign_file.import_campaign(campaign_file.export(afield.campaign).encode(), owner)
    assert in_log(gm, afield) == {"noted": key_of(abbey)}
    assert links(gm.get(afield.url("campaign"))) == {"kept": key_of(abbey)}


def test_a_push_reads_only_the_dossiers_that_are_named(afield, abbey, django_assert_max_num_queries):
    afield.do(scenes.go_to, scene=add_scene(afield, afield.mission, "[[Nobody]]"))
    afield.do(notes.note, text="[[Nobody]] [[L’Abbaye]]")
    with django_assert_max_num_queries(22) as run:
        reader.read(Campaign.objects.get(), with_scenario=True)
    readings = [one["sql"] for one in run.captured_queries if 'FROM "story_dossier"' in one["sql"]]
    assert ['"folded_name" IN' in sql for sql in readings] == [True, True]
