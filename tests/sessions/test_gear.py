import pytest
from django.core.exceptions import ValidationError

from campaigns.powers import Gear
from sessions.moves import gear, griffes, recruits, uses
from tests.support import fresh, give, present, scores


def test_uses_follow_an_item_through_hands_and_stash(afield, squad):
    ladle = give(squad[0])
    afield.do(uses.use, holder=ladle)
    for to in (squad[1], None, squad[2]):
        afield.do(gear.hand_over, item=ladle, to=to)
    assert (fresh(ladle).carrier, fresh(ladle).uses) == (squad[2], 2)


def test_capacity_holds_when_an_item_changes_hands(afield, squad):
    give(squad[1], Gear("Ladder", 4))
    with pytest.raises(ValidationError, match="Bob cannot carry"):
        afield.do(gear.hand_over, item=give(squad[0]), to=squad[1])


def test_the_dead_can_be_looted_but_take_nothing(afield, squad):
    ladle = give(squad[0])
    afield.do(griffes.adjust, character=squad[0], amount=7)
    afield.kill(squad[0])
    afield.do(gear.hand_over, item=ladle, to=squad[1])
    afield.do(griffes.hand_over, giver=squad[0], to=squad[1], amount=7)
    assert (fresh(squad[1]).load, fresh(squad[1]).griffes, fresh(squad[0]).griffes) == (1, 7, 0)
    with pytest.raises(ValidationError, match="is dead"):
        afield.do(gear.hand_over, item=ladle, to=squad[0])


@pytest.mark.parametrize("on_a_body", [False, True])
def test_the_stash_and_the_dead_are_out_of_reach_while_dice_are_on_the_table(afield, squad, on_a_body):
    afield.do(gear.add, gear=Gear("Fork"), carrier=squad[1] if on_a_body else None)
    afield.kill(squad[1])
    afield.throw()
    with pytest.raises(ValidationError, match="Dice are on the table"):
        afield.do(gear.hand_over, item=afield.campaign.items.get(), to=squad[0])


def test_griffes_never_go_below_zero(game, squad):
    game.do(griffes.adjust, character=squad[0], amount=2)
    with pytest.raises(ValidationError, match="2, where it takes 3"):
        game.do(griffes.hand_over, giver=squad[0], to=squad[1], amount=3)
    with pytest.raises(ValidationError, match="at least one"):
        game.do(griffes.hand_over, giver=squad[1], to=squad[0], amount=-1)


def test_an_overloaded_recruit_leaves_nothing_behind(game):
    before = present()
    with pytest.raises(ValidationError, match="cannot carry"):
        game.recruit(name="Zog", family="imp", gear=[Gear("Ladder", 3), Gear("Shield", 2)], **scores())
    assert present() == before


def test_the_reserve_is_rolled_several_at_once_and_varied(game, campaign):
    assert game.do(recruits.roll_reserve, number=6).secret
    reserve = campaign.characters.filter(status="reserve")
    assert (len({one.family for one in reserve}), {one.build.points for one in reserve}) == (6, {20})
