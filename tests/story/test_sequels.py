"""Open threads and surviving enemies come back in the next mission."""

import json

import pytest
from django.utils import translation

from sessions.moves import combat, health, missions
from story import sequels
from story.drawing.cards import deal
from story.drawing.mission import DrawnMission
from story.drawing.sequel import weave
from story.links import Links
from story.moves import threads
from tests.office.test_commands import run
from tests.review.test_records import fight, npc
from tests.support import fresh, present


def thread(game, name):
    return game.campaign.dossiers.create(kind="thread", name=name)


def named(mission):
    links = Links.read(mission.campaign, mission)
    return {thing for scene in mission.scenes.all() for thing in links.things_in(scene)}


def draft(game):
    return game.campaign.missions.get(status="draft")


def file_draw(gm, game, **choices):
    return gm.post(game.url("file_drawn_mission"), {"seed": 4, **choices})


@pytest.fixture
def ogre(afield):
    """Hurt, it fled from a mission that is now over."""
    one = npc(afield, "Ogre")
    fight(afield, one)
    afield.do(health.adjust, character=one, track="physical", points=-1)
    afield.do(combat.put_out, npc=one, fled=True)
    afield.do(missions.end, outcome="success")
    return fresh(one)


def test_only_those_who_fought_and_did_not_fall_are_survivors(afield):
    npc(afield, "Clerk")
    fight(afield, troll := npc(afield, "Troll"))
    fight(afield, npc(afield, "Guard"), number=3)
    afield.do(combat.put_out, npc=troll)
    afield.do(missions.end, outcome="success")
    assert [one.name for one in sequels.survivors(afield.campaign)] == ["Guard"]


def test_the_editor_offers_open_threads_and_takes_one_up_once(afield, gm):
    debt = thread(afield, "The debt")
    afield.do(threads.close, thread=thread(afield, "The feud"))
    offered = gm.get(afield.url("play:scenario", afield.mission.pk)).text.partition('id="threads"')[2]
    assert "Take it up (The debt)" in offered
    assert "Take it up (The feud)" not in offered
    for _tap in range(2):
        after = gm.post(afield.url("play:new_scene", afield.mission.pk), {"thread": debt.pk, "key": "k"}, follow=True)
    assert afield.mission.scenes.get().title == "The debt"
    assert named(afield.mission) == {debt}
    assert "Take it up" not in after.text


def test_a_redraw_keeps_the_choices(game, gm, ogre):
    debt = thread(game, "The debt")
    query = {"seed": 4, "redraw": "all", "thread": debt.pk, "enemy": ogre.pk}
    page = " ".join(gm.get(game.url("draw_mission"), query, follow=True).text.split())
    assert "checked>The debt" in page
    assert "selected>Ogre" in page


def test_the_same_enemy_comes_back_healed_until_the_draft_is_undone(game, gm, ogre):
    debt = thread(game, "The debt")
    file_draw(gm, game, thread=debt.pk, enemy=ogre.pk)
    assert {debt, ogre} <= named(draft(game))
    assert game.campaign.characters.filter(name="Ogre").count() == 1
    assert draft(game).plans.get(name="The rematch").cast == [[ogre.pk, 1]]
    assert fresh(ogre).physical_health == ogre.max_physical_health
    game.undo()
    assert fresh(ogre).physical_health == ogre.max_physical_health - 1
    assert not fresh(ogre).void
    assert not fresh(debt).void


@pytest.mark.parametrize("name", ["a]] [[b|{c}", "Strength, Hard", "Ogre", "The rematch"])
def test_a_thread_of_any_name_is_linked(game, gm, ogre, name):
    odd = thread(game, name)
    file_draw(gm, game, thread=odd.pk, enemy=ogre.pk)
    assert {odd, ogre, *draft(game).plans.all()} <= named(draft(game))


def test_a_closed_thread_or_a_fourth_is_refused(game, gm):
    four = [thread(game, name) for name in "ABCD"]
    assert "3 threads at most" in file_draw(gm, game, thread=[one.pk for one in four]).text
    game.do(threads.close, thread=four[0])
    assert "has been closed" in file_draw(gm, game, thread=four[0].pk).text
    assert not game.campaign.missions.exists()


@pytest.mark.parametrize("language", ["en", "fr"])
def test_every_draw_has_room_for_a_sequel(game, ogre, language):
    sequel = sequels.Sequel(tuple(thread(game, name) for name in "ABC"), ogre)
    with translation.override(language):
        for seed in range(12):
            outline, _on_file = weave(DrawnMission(deal(seed)), sequel, game.campaign.house)
            text = "".join(scene.text for scene in outline.scenes)
            assert [text.count(f"[[{name}]]") for name in ("A", "B", "C", "Ogre")] == [1, 1, 1, 1]
            assert "{" not in text


def test_the_command_takes_them_by_name_and_a_check_heals_nobody(game, ogre, capsys):
    debt, command = thread(game, "L’épée"), ("draw_mission", "thursdays", "--thread", "l'epee", "--enemy", "ogre")
    before = present()
    run(*command, "--check")
    assert present() == before
    assert json.loads(run(*command))["unknown"] == []
    assert {debt, ogre} <= named(draft(game))
    with pytest.raises(SystemExit):
        run("draw_mission", "thursdays", "--enemy", "Troll")
    assert "Those that can: Ogre" in capsys.readouterr().err
