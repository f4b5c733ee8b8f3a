"""The recap, the debrief and the memorial say what happened, and nothing else."""

import io

import pdfplumber
import pytest
from django.utils.html import strip_tags

from campaigns.access import Role, Viewer
from review import memorial
from sessions.moves import deaths, health, missions, notes, roster, sheets
from story.moves.showing import show_passage
from tests.support import make

REFUSAL = "The Realms refuse to replace Bob."
NOTE = "The **goose** wants:\n\n- bread\n- revenge"


def words(html):
    return " ".join(strip_tags(html).split())


def recap_html(gm, game):
    return gm.get(game.url("play:table")).text.split('class="file recap"')[1].split("</details>")[0]


def recap(gm, game):
    return words(recap_html(gm, game))


def debrief(gm, game):
    return gm.get(game.mission.get_absolute_url())


def next_week(game):
    game.do(missions.close_session)
    game.do(missions.open_session, refill=False)


def answer(game, death, granted):
    game.do(deaths.answer, request=game.request(death), granted=granted)


def replace(game, dead, name, **fields):
    heir = make(game.campaign, name, status="reserve", **fields)
    request = game.request(dead.deaths.first() or game.kill(dead))
    if request.status == "pending":
        game.do(deaths.answer, request=request, granted=True)
    game.do(deaths.arrive, request=request, newcomer=heir)
    return heir


@pytest.fixture
def refused(afield, squad):
    """Bob's death, for which the Realms have refused twice."""
    afield.request(afield.kill(squad[0]))
    death = afield.kill(squad[1])
    answer(afield, death, granted=False)
    answer(afield, death, granted=False)
    return death


def test_a_quiet_session_does_not_hide_the_missions_dead(gm, afield, refused):
    next_week(afield)
    afield.do(missions.close_session)
    assert "The fallen: Ana and Bob." in recap(gm, afield)


def test_a_death_after_the_next_session_opens_is_not_of_the_last(gm, afield, squad):
    next_week(afield)
    afield.kill(squad[0])
    assert "Ana dies" not in recap(gm, afield)
    assert "Nobody has died on this mission." in recap(gm, afield)


def test_a_refusal_that_stands_is_told_once(gm, afield, refused):
    next_week(afield)
    assert recap(gm, afield).count(REFUSAL) == 1
    assert debrief(gm, afield).text.count(REFUSAL) == 1


@pytest.mark.parametrize("when", ["that evening", "next week"])
def test_a_refusal_is_forgotten_once_the_realms_grant(gm, afield, refused, when):
    if when == "next week":
        next_week(afield)
    answer(afield, refused, granted=True)
    if when == "that evening":
        next_week(afield)
    assert REFUSAL not in recap(gm, afield)
    assert REFUSAL not in debrief(gm, afield).text


def test_undoing_the_grant_brings_the_refusal_back(gm, afield, refused):
    answer(afield, refused, granted=True)
    afield.undo()
    assert REFUSAL in debrief(gm, afield).text


def test_a_grant_for_a_namesake_leaves_the_refusal(gm, afield, squad, refused):
    afield.do(sheets.edit, character=squad[2], values={"name": "Bob"})
    answer(afield, afield.kill(squad[2]), granted=True)
    assert "The Realms refuse to replace Bob (1)." in debrief(gm, afield).text


def test_a_member_back_from_leave_is_no_newcomer(gm, afield, squad):
    late = make(afield.campaign, "Eve", status="reserve")
    afield.do(roster.join, character=late)
    for character in (squad[0], late, squad[0]):
        afield.do(roster.leave, character=character)
        afield.do(roster.join, character=character)
    next_week(afield)
    assert "Session 1 Eve joins the squad. Where things stand" in recap(gm, afield)
    assert debrief(gm, afield).context["debrief"]["newcomers"] == ["Eve"]


def test_whoever_was_on_leave_at_the_start_and_came_back_is_of_the_squad(gm, game, squad):
    game.do(roster.leave, character=squad[0])
    game.do(missions.start)
    game.do(roster.join, character=squad[0])
    assert debrief(gm, game).context["debrief"]["squad"] == ["Bob", "Cid", "Dot", "Ana"]


def test_a_renamed_heir_has_the_same_name_on_every_page(gm, afield, squad):
    heir = replace(afield, squad[0], "Anna")
    afield.do(sheets.edit, character=heir, values={"name": "Ana"})
    next_week(afield)
    told = words(debrief(gm, afield).text)
    assert "Ana (1) dies. Ana (2) arrives to replace Ana (1)." in recap(gm, afield)
    assert "† Ana (1)" in told
    assert "in order: Ana (1). Triangles mark the reinforcements: Ana (2)." in told
    assert "Ana (1) †› Ana (2)" in words(gm.get(afield.url("play:memorial")).text)


def test_a_wound_in_the_reserve_wins_no_prize(gm, afield):
    afield.do(health.adjust, character=make(afield.campaign, "Eve", status="reserve"), track="physical", points=-1)
    assert debrief(gm, afield).context["debrief"]["awards"] == []


def successions(game):
    return [(player, [one.name for one in line]) for player, line in memorial.lines(Viewer(game.campaign, Role.OWNER))]


def test_a_line_survives_another_spelling_of_its_player(afield, squad):
    replace(afield, squad[0], "Eve", player="Annie")
    assert successions(afield) == [("Seat Ana, Annie", ["Ana", "Eve"])]


def test_a_character_stays_in_its_own_players_line_whomever_it_replaces(afield, squad):
    afield.kill(squad[1])
    replace(afield, squad[0], "Eve", player="seat bob")
    assert successions(afield) == [("Seat Ana", ["Ana"]), ("seat bob", ["Bob", "Eve"])]


def test_one_who_retired_comes_before_the_one_who_followed_and_died(afield, squad):
    afield.do(roster.leave, character=squad[0], for_good=True)
    eve = make(afield.campaign, "Eve", status="reserve", player="Seat Ana")
    afield.do(roster.join, character=eve)
    afield.kill(eve)
    assert successions(afield) == [("Seat Ana", ["Ana", "Eve"])]


@pytest.fixture
def starred(game, squad):
    game.do(missions.start, objective="Find the **cheese**")
    note = game.do(notes.note, text=NOTE)
    game.do(notes.star, entry=note)
    game.do(notes.comment, entry=note, text="So *rude*")
    next_week(game)
    return game


@pytest.mark.parametrize("page", ["debrief", "recap", "log"])
def test_notes_comments_and_objectives_are_formatted(gm, starred, page):
    html = {
        "debrief": lambda: debrief(gm, starred).text,
        "recap": lambda: recap_html(gm, starred),
        "log": lambda: gm.get(starred.url("play:log")).text,
    }[page]()
    assert "<strong>goose</strong>" in html
    assert "<li>revenge</li>" in html
    assert "<em>rude</em>" in html
    assert "<strong>cheese</strong>" in html


def test_a_comment_found_by_a_search_is_formatted(gm, starred):
    assert "<em>rude</em>" in gm.get(starred.url("play:log"), {"q": "rude"}).text


def test_they_are_formatted_on_paper(gm, starred):
    (page,) = pdfplumber.open(io.BytesIO(gm.get(starred.url("play:report")).content)).pages
    fonts = {word["text"]: word["fontname"] for word in page.extract_words(extra_attrs=["fontname"])}
    assert "*" not in page.extract_text()
    assert "• revenge" in page.extract_text()
    assert fonts["goose"] != fonts["wants:"]


def test_the_recap_outlasts_a_passage_and_ends_with_a_fight(gm, afield):
    next_week(afield)
    afield.do(show_passage, text="Dawn")
    assert "Cheese" in recap(gm, afield)
    afield.guards()
    assert "file recap" not in gm.get(afield.url("play:table")).text
