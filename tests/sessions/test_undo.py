import pytest
from django.core.exceptions import ValidationError

from campaigns.powers import Gear
from sessions.models import Entry
from sessions.moves import combat, deaths, gear, health, missions, notes, pools, sheets, uses
from sessions.moves.undo import undo
from tests.support import BRUTE, fresh, give, make, present, scores


def hurt(game, character, points):
    return game.do(health.adjust, character=character, track="physical", points=-points)


def test_undoing_a_roll_puts_back_the_pool_and_refunds_its_powers(afield, squad):
    ladle = give(squad[0])
    before = present()
    afield.throw(squad[0], faces="112")
    afield.play(ladle)
    afield.play(squad[0])
    afield.settle()
    assert afield.undo().facts["undoes"] == [2, 3, 4, 5]
    assert present() == before
    assert [entry.kind for entry in Entry.objects.in_force()] == ["mission_started"]


def test_undoing_a_death_gives_back_the_sheet_and_the_guarantee(afield, campaign, squad):
    spare = make(campaign, status="reserve")
    hurt(afield, squad[0], 1)
    before = present()
    afield.do(deaths.arrive, request=afield.request(afield.kill(squad[0])), newcomer=spare)
    for _step in range(3):
        afield.undo()
    assert present() == before
    assert afield.request(afield.kill(squad[1])).is_guaranteed


def test_undo_restores_a_clamped_value_rather_than_reversing_the_sum(afield, squad):
    hurt(afield, squad[0], 3)
    hurt(afield, squad[0], 9)
    afield.undo()
    assert fresh(squad[0]).physical_health == 1


def test_undoing_the_end_of_a_mission_takes_back_the_recovery(afield, squad):
    afield.do(uses.use, holder=give(squad[0]))
    hurt(afield, squad[0], 2)
    afield.request(afield.kill(squad[1]))
    afield.guards()
    before = present()
    afield.do(missions.end, outcome="success")
    afield.undo()
    assert present() == before


def test_undoing_a_recruitment_keeps_the_character_in_the_reserve(game, campaign):
    game.recruit(name="Zog", family="imp", **scores())
    game.undo()
    assert campaign.characters.get().status == "reserve"


def test_an_older_entry_is_undone_when_nothing_depends_on_it(afield, squad):
    wound = hurt(afield, squad[0], 2)
    afield.roll(squad[0], faces="111")
    hurt(afield, squad[1], 1)
    afield.do(notes.note, text="Later")
    afield.do(undo, entry=wound)
    assert (fresh(squad[0]).physical_health, fresh(squad[1]).physical_health, afield.bowls) == (4, 3, (13, 3))


def test_a_roll_with_a_death_in_its_middle_is_undone_step_by_step(afield, squad):
    before = present()
    afield.throw(squad[0], squad[1])
    afield.kill(squad[0])
    afield.settle()
    afield.undo()
    assert afield.action.is_open
    afield.undo()
    afield.undo()
    assert present() == before


def later_roll(game, squad):
    first = game.roll(squad[0], faces="113")
    game.roll(squad[1], faces="333")
    return first, "Bob rolls Strength"


def refilled_hands(game, squad):
    dropped = game.do(gear.hand_over, item=give(squad[0], Gear("Ladder", 3)))
    game.do(gear.add, gear=Gear("Shield", 2), carrier=squad[0])
    return dropped, "Ana gets “Shield”"


def death_then_request(game, squad):
    death = game.do(deaths.die, character=squad[0])
    game.request(squad[0].deaths.get())
    return death, "signals the Realms"


def death_then_namesake(game, squad):
    death = game.do(deaths.die, character=squad[0])
    game.recruit(name="ANA", family="imp", to_squad=False, **scores())
    return death, "opened for ANA"


def death_then_homecoming(game, squad):
    death = game.do(deaths.die, character=squad[0])
    game.do(missions.end, outcome="success")
    return death, "is accomplished"


def higher_maximum_then_healing(game, squad):
    edit = game.do(sheets.edit, character=squad[0], values=scores(BRUTE))
    hurt(game, squad[0], -1)
    return edit, "Ana regains 1"


def cancelled_then_fewer_dice(game, squad):
    game.throw()
    cancelled = game.cancel()
    game.do(pools.resize, size=2)
    return cancelled, "2 dice in all"


def combat_then_another(game, squad):
    game.guards()
    ended = game.do(combat.end)
    game.guards(1)
    return ended, "A fight breaks out"


@pytest.mark.parametrize(
    "scene",
    [
        later_roll,
        refilled_hands,
        death_then_request,
        death_then_namesake,
        death_then_homecoming,
        higher_maximum_then_healing,
        cancelled_then_fewer_dice,
        combat_then_another,
    ],
)
def test_undo_names_what_stands_in_its_way(afield, squad, scene):
    entry, obstacle = scene(afield, squad)
    before = present()
    with pytest.raises(ValidationError, match=obstacle):
        afield.do(undo, entry=entry)
    assert present() == before


def test_an_entry_is_undone_once_and_stays_in_the_log_struck_through(gm, afield, squad):
    wound = hurt(afield, squad[0], 1)
    afield.do(undo, entry=wound)
    with pytest.raises(ValidationError, match="already undone"):
        afield.do(undo, entry=wound)
    assert 'class="entry entry-health undone' in gm.get(afield.url("play:log")).text


def test_there_may_be_nothing_to_undo(gm, game):
    assert gm.post(game.url("play:undo")).status_code == 422
