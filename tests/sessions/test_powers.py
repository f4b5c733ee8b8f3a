from random import Random

import pytest
from django.core.exceptions import ValidationError

from campaigns.powers import Effect, Reach
from core.errors import Stale
from sessions.moves import combat, draws, missions, npcs, pools, uses
from tests.support import fresh, give, magic, present, scores, set_house


@pytest.mark.parametrize(
    ("power", "aim", "faces", "total", "threshold"),
    [
        (magic(Effect.ADD, 2), {}, "125346", 23, 10),
        (magic(Effect.SUBTRACT, 4), {}, "125346", 21, 6),
        (magic(Effect.SUBTRACT, 40), {}, "125346", 21, 0),
        (magic(Effect.REROLL, 2), {"positions": [0, 1], "faces": [6, 4]}, "645346", 28, 10),
        (magic(Effect.NUDGE, 1, Reach.SIDE), {"positions": [3]}, "125446", 22, 10),
        (magic(Effect.NUDGE, 3), {"positions": [2]}, "126346", 22, 10),
        (magic(Effect.NUDGE, 3), {"positions": [1], "down": True}, "115346", 20, 10),
        (magic(Effect.SET, 6), {"positions": [0]}, "625346", 26, 10),
        (magic(Effect.WORDS), {}, "125346", 21, 10),
    ],
)
def test_each_effect(afield, squad, power, aim, faces, total, threshold):
    item = give(squad[0], power)
    afield.throw(squad[0], squad[1], faces="125346")
    afield.play(item, **aim)
    facts = afield.settle().facts
    assert ("".join(map(str, facts["faces"])), facts["total"], facts["threshold"]) == (faces, total, threshold)
    assert facts["cemetery_after"] == faces.count("1") + faces.count("2")
    assert fresh(item).uses == 2


def test_a_power_turns_the_verdict_and_logs_before_and_after(afield, squad):
    afield.throw(squad[3], faces="145")
    assert afield.action.roll.success is False
    facts = afield.play(squad[3], positions=[0]).facts
    assert (facts["faces_before"], facts["faces_after"], afield.action.roll.success) == ([1], [6], True)


@pytest.mark.parametrize(
    ("power", "aim", "fault"),
    [
        (magic(Effect.SET, 6), {"positions": [3]}, "only touch: own dice"),
        (magic(Effect.SET, 6, Reach.SIDE), {"positions": [6]}, "only touch"),
        (magic(Effect.SET, 1, Reach.OTHER), {"positions": [0]}, "only touch"),
        (magic(Effect.SET, 6), {"positions": [0, 1]}, "Pick 1 die"),
        (magic(Effect.SET, 1), {"positions": [0]}, "would stay on 1"),
        (magic(Effect.REROLL, 2), {"positions": [0, 1, 2]}, "from 1 to 2 dice"),
        (magic(Effect.REROLL, 2), {}, "from 1 to 2 dice"),
        (magic(Effect.REROLL, 2), {"positions": [0], "faces": [6, 6]}, "you typed 2"),
    ],
)
def test_a_badly_aimed_power_is_refused_and_not_spent(afield, squad, power, aim, fault):
    item = give(squad[0], power)
    afield.throw(squad[0], squad[1], faces="125346")
    before = present()
    with pytest.raises(ValidationError, match=fault):
        afield.play(item, **aim)
    assert present() == before


def test_only_those_who_drew_a_die_use_powers(afield, squad):
    afield.do(pools.move_dice, to_pot=-13)
    afield.throw(squad[1], squad[0])
    for bystander in (squad[0], squad[2]):
        with pytest.raises(ValidationError, match="Only those who rolled"):
            afield.play(bystander)
        with pytest.raises(ValidationError, match="Dice are on the table"):
            afield.do(uses.use, holder=bystander)


def test_a_second_tab_spends_no_second_use(afield, squad):
    ladle = give(squad[0])
    afield.throw(squad[0])
    step = afield.action.step
    afield.play(ladle, step=step)
    for stale in (lambda: afield.play(ladle, step=step), lambda: afield.settle(step=step)):
        with pytest.raises(Stale):
            stale()
    assert fresh(ladle).uses == 2


def test_cancelling_is_logged_and_gives_everything_back(afield, squad):
    ladle = give(squad[0])
    afield.throw(squad[0], faces="111")
    for holder in (ladle, ladle, squad[0]):
        afield.play(holder)
    assert afield.cancel().kind == "cancelled"
    assert (fresh(ladle).uses, fresh(squad[0]).uses, afield.bowls) == (3, 1, (16, 0))


def test_the_gm_sets_uses_by_hand(afield, squad):
    ladle = give(squad[0])
    assert [afield.do(uses.set_uses, holder=ladle, uses=left).facts["uses"] for left in (0, 2)] == [0, 2]
    with pytest.raises(ValidationError, match="from 0 to 3"):
        afield.do(uses.set_uses, holder=ladle, uses=4)


def test_a_round_sets_the_npcs_total_as_the_threshold_and_settles_both_pools(afield, squad):
    afield.guards()
    afield.round(squad[0], faces="652", npc_faces="1146")
    facts = afield.settle().facts
    assert (facts["total"], facts["threshold"], facts["success"], facts["round"]) == (13, 12, True, 1)
    assert (afield.bowls, afield.mission.encounters.get().pool.cemetery) == ((15, 1), 2)


@pytest.mark.parametrize("ties_succeed", [False, True])
def test_a_tied_round_follows_the_house_rule(afield, squad, ties_succeed):
    set_house(afield.campaign, ties_succeed=ties_succeed)
    afield.guards()
    afield.round(squad[0], faces="444", npc_faces="3333")
    assert afield.settle().facts["success"] is ties_succeed


def test_powers_cross_the_line_in_both_directions(afield, squad):
    guard, _other = afield.guards()
    catapult, jinx = give(squad[0], magic(Effect.SET, 1, Reach.OTHER)), give(guard, magic(Effect.SUBTRACT, 4))
    afield.round(squad[0], faces="555", npc_faces="6333")
    afield.play(catapult, positions=[0])
    afield.play(jinx)
    afield.play(give(guard, magic(Effect.ADD, 2)))
    facts = afield.settle().facts
    assert (facts["modifier"], facts["total"], facts["threshold"], facts["success"]) == (-4, 11, 12, False)
    assert facts["npcs"]["cemetery_after"] == 1


@pytest.mark.parametrize(("npcs", "success"), [(True, True), (False, False)])
def test_the_side_whose_pot_is_dry_loses(afield, npcs, success):
    afield.guards()
    afield.do(pools.resize, size=0, npcs=npcs)
    afield.round()
    assert afield.settle().facts["success"] is success


def test_the_gm_rules_when_both_pots_are_dry(afield):
    afield.guards()
    for is_theirs in (True, False):
        afield.do(pools.resize, size=0, npcs=is_theirs)
    afield.round()
    with pytest.raises(ValidationError, match="say who wins"):
        afield.settle()
    assert afield.settle(ruling=False).facts["overruled"]


def test_npcs_fall_or_flee_and_the_rest_are_dismissed(afield):
    guards = afield.guards(3)
    afield.do(combat.put_out, npc=guards[0])
    afield.do(combat.put_out, npc=guards[1], fled=True)
    assert [hand["name"] for hand in afield.round().facts["npcs"]["participants"]] == ["Guard 3"]
    afield.settle()
    afield.do(missions.end, outcome="success")
    assert [fresh(guard).status for guard in guards] == ["dead", "retired", "retired"]


def test_copies_of_an_npc_are_numbered_and_have_their_own_gear(game, campaign):
    game.create_npc(name="Guard", gear=[magic()], effect="add", power_name="Shout", **scores())
    game.do(npcs.copy, npc=campaign.characters.get(), number=2)
    assert [(npc.name, npc.load, npc.power.name) for npc in campaign.characters.all()] == [
        (name, 1, "Shout") for name in ("Guard", "Guard 2", "Guard 3")
    ]


def test_typed_dice_resolve_exactly_like_generated_ones(afield, campaign, squad):
    """The squad's, the NPCs' and a reroll."""
    afield.guards()
    choices = {"characteristic": "strength", "npc_characteristic": "strength"}
    thrown = afield.do(draws.throw_round, Random(3), **choices).facts
    rerolled = afield.play(squad[1], source=Random(4), positions=[0, 5])
    generated, bowls_after = afield.settle().facts, afield.bowls
    afield.undo()
    afield.round(faces=thrown["faces"], npc_faces=thrown["npcs"]["faces"])
    afield.play(squad[1], positions=[0, 5], faces=rerolled.facts["faces_after"])
    typed = {
        "typed": True,
        "typed_positions": list(range(12)),
        "npcs": generated["npcs"] | {"typed_positions": [0, 1, 2, 3]},
    }
    assert (afield.settle().facts, afield.bowls) == (generated | typed, bowls_after)
    assert generated["typed"] is False
