import pytest

from campaigns.access import Role, Viewer
from campaigns.powers import Effect
from review import career
from sessions.moves import awards, deaths, missions, roster
from table.live import Page
from tests.support import give, magic, make
from tests.table.listening import as_seat, pushed


def career_of(character):
    return career.of(Viewer(character.campaign, Role.PLAYER), character)


def replace(game, character, name):
    request, newcomer = game.request(game.kill(character)), make(game.campaign, name, status="reserve")
    if request.status == "pending":
        game.do(deaths.answer, request=request, granted=True)
    game.do(deaths.arrive, request=request, newcomer=newcomer)
    return newcomer


def test_it_lists_only_the_missions_that_the_character_went_on(afield, squad):
    afield.do(missions.end, outcome="success")
    afield.do(roster.leave, character=squad[0])
    afield.do(missions.start, title="Wine")
    assert [tour.mission.title for tour in career_of(squad[0]).tours] == ["Cheese"]
    assert [tour.mission.title for tour in career_of(squad[1]).tours] == ["Cheese", "Wine"]


def test_the_best_and_worst_rolls_are_the_characters_own_dice(afield, squad):
    afield.roll(squad[0], squad[1], faces="333665")
    afield.roll(squad[0], squad[1], faces="554333")
    assert career_of(squad[0]).best.faces == (5, 5, 4)
    assert career_of(squad[1]).best.faces == (6, 6, 5)
    assert career_of(squad[1]).worst.faces == (3, 3, 3)


def test_rolls_are_ranked_by_their_chances_rather_than_their_totals(afield, squad):
    afield.roll(squad[0], faces="554")
    afield.roll(squad[0], faces="66", characteristic="agility")
    assert career_of(squad[0]).best.total == 12
    assert career_of(squad[0]).best.one_in == 36


def test_one_good_roll_is_not_also_the_worst(afield, squad):
    afield.roll(squad[0], faces="554")
    assert career_of(squad[0]).worst is None


def test_a_power_does_not_improve_a_record(afield, squad):
    afield.throw(squad[0], faces="111")
    afield.play(give(squad[0], magic(effect=Effect.REROLL, amount=1)), positions=[0], faces=[6])
    afield.settle()
    assert career_of(squad[0]).worst.one_in == 216


def test_an_undone_roll_leaves_it(afield, squad):
    afield.roll(squad[0], faces="666")
    afield.undo()
    assert career_of(squad[0]).best is None
    assert career_of(squad[0]).rolls == 0


def test_it_keeps_each_rank_that_still_stands(game, squad):
    for rank in ("Corporal", "Sergeant", "King"):
        game.do(awards.award, characters=[squad[0]], rank=rank)
    game.undo()
    game.do(awards.award, characters=[squad[0]], griffes=3)
    assert [one.rank for one in career_of(squad[0]).promotions] == ["Corporal", "Sergeant"]


def test_it_names_the_line_that_a_character_follows(afield, squad):
    eve = replace(afield, squad[0], "Eve")
    fay = replace(afield, eve, "Fay")
    assert [who.name for who in career_of(fay).predecessors] == ["Eve", "Ana"]
    assert career_of(eve).successor.name == "Fay"
    afield.undo()
    assert career_of(eve).successor is None


def test_a_namesake_inherits_nothing(afield, squad):
    afield.roll(squad[0], faces="666")
    second = replace(afield, squad[0], "Ana")
    assert career_of(second).best is None
    assert not career_of(second).tours[0].died
    assert not career_of(squad[0]).tours[0].came_as_reinforcement


@pytest.mark.parametrize("hidden", [{"status": "reserve"}, {"is_npc": True, "status": "reserve"}])
def test_a_hidden_file_has_no_career_to_show(game, phones, hidden):
    secret = make(game.campaign, "Eve", **hidden)
    assert phones[0].get(game.url("play:career", secret.pk)).status_code == 404


def test_a_push_holds_no_career_but_has_the_sheet_ask_for_it_again(afield, squad, phones):
    ticket = as_seat(phones[0].seat, Page.SHEET, character=squad[0].pk)
    entry = afield.roll(squad[0], faces="666")
    assert "Best roll" not in pushed(ticket)[ticket]
    assert f'id="career-after-{entry.sequence}"' in pushed(ticket)[ticket]
    assert "1 chance in 216 of doing as well" in phones[0].get(afield.url("play:career", squad[0].pk)).text
