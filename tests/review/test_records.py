"""What the archives hold for each viewer."""

import pytest
from django.core.exceptions import ValidationError

from campaigns.access import Role, Viewer
from review.archives import records
from sessions.moves import combat, npcs
from sessions.moves.undo import undo
from story.known import known_npcs
from story.moves import scenes, showing, threads
from tests.story.writing import add_scene
from tests.support import fresh, make


def as_gm(game):
    return records(Viewer(game.campaign, Role.OWNER))


def as_player(game, seat=None):
    return records(Viewer(game.campaign, Role.PLAYER, seat))


def names(found):
    return [one.name for one in found]


def npc(game, name, **fields):
    return make(game.campaign, name, is_npc=True, status="reserve", **fields)


def fight(game, one, number=1, name=""):
    return game.do(npcs.send_in, npcs=[one], numbers=[number], name=name)


@pytest.fixture
def thread(afield):
    return afield.campaign.dossiers.create(kind="thread", name="The debt", gm_notes="Forged")


def test_players_know_whom_they_fought_or_were_shown(afield):
    fight(afield, npc(afield, "Ogre"))
    afield.do(showing.show_npc, npc=npc(afield, "Clerk"))
    npc(afield, "Spy")
    npc(afield, "Rat", in_bestiary=True)
    assert names(as_player(afield)) == ["Clerk", "Ogre"]
    assert names(known_npcs(Viewer(afield.campaign, Role.PLAYER))) == ["Ogre", "Clerk"]
    assert names(as_gm(afield)) == ["Clerk", "Ogre", "Spy"]


def test_an_undone_fight_was_no_meeting(afield):
    afield.do(undo, entry=fight(afield, npc(afield, "Ogre")))
    assert as_player(afield) == ()
    assert not known_npcs(Viewer(afield.campaign, Role.PLAYER))


def test_what_is_confided_is_in_one_seats_archives(afield, phones, thread):
    afield.do(showing.show_dossier, dossier=thread, seats=[phones[0].seat])
    afield.do(showing.show_npc, npc=npc(afield, "Spy"), seats=[phones[0].seat])
    assert names(as_player(afield, phones[0].seat)) == ["Spy", "The debt"]
    assert as_player(afield, phones[0].seat)[1].gm_notes == ""
    assert as_player(afield, phones[1].seat) == ()


def test_a_meeting_has_its_mission_its_fight_and_its_scene_whose_title_is_the_gms(afield):
    for title in ("Gate", "Ambush"):
        afield.do(scenes.go_to, scene=add_scene(afield, afield.mission, title=title))
    entry = fight(afield, npc(afield, "Ogre"), name="Brawl")
    (told,), (whole,) = as_player(afield)[0].meetings, as_gm(afield)[0].meetings
    assert told.sequence == entry.sequence
    assert told.mission.title == "Cheese"
    assert told.fight == "Brawl"
    assert told.scene == "Scene 2"
    assert whole.scene == "Ambush"


def test_an_npc_and_the_dossier_of_its_name_are_one_person_for_who_knows_both(afield):
    dossier = afield.campaign.dossiers.create(kind="person", name="L’ogre", text="Tall")
    ogre = npc(afield, "l'Ogre")
    fight(afield, ogre)
    assert [one.text for one in as_player(afield)] == [""]
    afield.do(showing.show_dossier, dossier=dossier)
    (person,) = as_player(afield)
    assert person.text == "Tall"
    assert person.npc_ids == (ogre.pk,)
    assert [one.how for one in person.meetings] == ["fought", "shown"]


def test_copies_go_with_their_original_and_namesakes_stay_apart(afield):
    fight(afield, npc(afield, "Guard"), number=3)
    npc(afield, "Guard")
    assert [len(one.npc_ids) for one in as_gm(afield)] == [3, 1]
    assert [len(one.meetings) for one in as_gm(afield)] == [1, 0]


def test_a_band_is_dead_once_all_have_fallen(afield):
    first, second = afield.guards()
    afield.do(combat.put_out, npc=first)
    assert not as_player(afield)[0].is_dead
    afield.do(combat.put_out, npc=second)
    assert as_player(afield)[0].is_dead


def test_players_are_not_told_of_a_death_that_they_did_not_see(afield):
    clerk = npc(afield, "Clerk")
    afield.do(showing.show_npc, npc=clerk)
    afield.campaign.characters.filter(pk=clerk.pk).update(status="dead")
    assert as_gm(afield)[0].is_dead
    assert not as_player(afield)[0].is_dead


def test_the_number_of_queries_is_fixed(afield, thread, django_assert_num_queries):
    afield.guards(3)
    afield.do(showing.show_dossier, dossier=thread)
    with django_assert_num_queries(7):
        as_player(afield)


def test_a_thread_is_closed_reopened_and_undone(afield, thread):
    afield.do(showing.show_dossier, dossier=thread)
    assert as_player(afield)[0].is_open
    afield.do(threads.close, thread=thread)
    assert as_player(afield)[0].meetings[-1].how == "closed"
    with pytest.raises(ValidationError, match="already closed"):
        afield.do(threads.close, thread=thread)
    afield.do(threads.reopen, thread=thread)
    assert as_player(afield)[0].is_open
    afield.undo()
    assert fresh(thread).is_closed


def test_only_those_who_know_of_a_thread_are_told_that_it_is_closed(afield, phones, thread):
    showing_it = afield.do(showing.show_dossier, dossier=thread, seats=[phones[0].seat])
    afield.do(threads.close, thread=thread)
    assert "“The debt” is closed" in phones[0].get(afield.url("play:log")).text
    assert "is closed" not in phones[1].get(afield.url("play:log")).text
    with pytest.raises(ValidationError, match="Undo this first"):
        afield.do(undo, entry=showing_it)


def test_players_are_not_told_when_a_thread_was_closed_before_they_knew_of_it(afield, thread):
    afield.do(threads.close, thread=thread)
    afield.do(showing.show_dossier, dossier=thread)
    assert [one.how for one in as_gm(afield)[0].meetings] == ["closed", "shown"]
    assert [one.how for one in as_player(afield)[0].meetings] == ["shown"]


def test_only_a_thread_is_closed(afield):
    with pytest.raises(ValidationError, match="“Map” is not a thread"):
        afield.do(threads.close, thread=afield.campaign.dossiers.create(name="Map"))
