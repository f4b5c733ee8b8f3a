"""The dice on the table, the powers that may touch them, and the roll just settled."""

from dataclasses import dataclass

from campaigns.powers import Effect, Power
from characters.models import Status
from core.regions import Region, region
from sessions.moves.actions import Settled
from sessions.moves.draws import on_their_feet
from sessions.rules import powers
from sessions.rules.action import Hand, Side
from sessions.rules.damage import suggested_damage
from sessions.rules.pool import Pool, doomed
from table.forecast import forecast_of_call
from table.pages.shared import part
from table.state import Table
from table.values import ActionValue, ItemValue, Sheet

Dealt = tuple[tuple[int, int], ...]


def open_action(table: Table, action: ActionValue) -> Region:
    roll, shows_odds = action.roll, table.shows_odds and not action.is_rolled
    sides = [_side(table, action, 1, roll.squad, table.pool)]
    if roll.npcs and table.encounter:
        sides.append(_side(table, action, 2, roll.npcs, table.encounter.pool))
    odds = shows_odds and region("call-odds", "table/parts/forecast.html", forecast=forecast_of_call(table, action))
    controls = table.is_gm and _controls(table, action)
    return part(
        table,
        "action",
        "parts/action.html",
        action=action,
        is_gm=table.is_gm,
        odds=odds,
        passed=table.passed_names,
        sides=sides,
        controls=controls,
    )


def _side(table: Table, action: ActionValue, number: int, side: Side, pool: Pool) -> Region:
    may_withdraw = table.is_gm and action.is_declaring and side is action.roll.squad
    hands = [
        part(
            table,
            f"hand{hand.character}",
            "parts/hand.html",
            hand=hand,
            faces=tuple(face for _position, face in dice),
            withdraw_from=may_withdraw and action.pk,
        )
        for hand, dice in side.dealt
    ]
    outcome = action.is_rolled and Outcome(
        pool.revived_by(side.faces), doomed(side.faces), pool, pool.settle(side.faces)
    )
    values: dict[str, object] = {"in_combat": bool(action.roll.npcs), "modifier": side.modifier, "outcome": outcome}
    values["powers"] = [one for hand in side.hands if table.is_gm and (one := _held_by(table, action, hand))]
    return region(f"side{number}", "table/parts/side.html", number=number, hands=hands, **values)


def _held_by(table: Table, action: ActionValue, hand: Hand) -> Region | None:
    """The powers that it can play now, and the names of those that are spent."""
    if not (action.is_rolled and hand.dice and (owner := table.sheet(hand.character))):
        return None
    holders: list[Sheet | ItemValue] = [owner, *owner.items]
    buttons, spent = powers_of(table, action, owner.pk), [one.power for one in holders if one.uses == 0]
    values = {"owner": owner.badge, "powers": buttons, "spent": tuple(power.name for power in spent if power)}
    return part(table, f"held{owner.pk}", "parts/side.html#held", **values) if buttons or values["spent"] else None


@dataclass(frozen=True)
class Outcome:
    """What settling will do to one side's bowls."""

    revived: int
    buried: int
    before: Pool
    after: Pool


def _controls(table: Table, action: ActionValue) -> Region:
    declared = {hand.character for hand in action.roll.squad.hands}
    undeclared = tuple(one.badge for one in on_their_feet(table.squad) if one.pk not in declared)
    return part(table, "controls", "parts/action_controls.html", action=action, undeclared=undeclared)


def powers_of(table: Table, action: ActionValue, pk: int) -> list[Region]:
    """A button for each power that this character can play now."""
    owner, roll = table.sheet(pk), action.roll
    if not (owner and owner.status in (Status.SQUAD, Status.ENGAGED) and action.is_rolled and roll.sides_of(pk)):
        return []
    holders: list[Sheet | ItemValue] = [owner, *owner.items]
    # What changes at each throw is apart, so that the rest of a button is not rendered again.
    step = region("step", "table/parts/power.html#step", action=action.pk, step=action.step)
    buttons = []
    for holder in holders:
        if (power := holder.power) is None or holder.uses == 0:
            continue
        targets = _targets(action, power, pk)
        if targets or not power.touches_dice:
            token, takes_several = holder.token, power.effect == Effect.REROLL and power.amount > 1
            aimed = {"holder": token, "targets": targets, "takes_several": takes_several}
            dice = region(f"targets-{token}", "table/parts/power.html#targets", **aimed) if targets else ""
            values = {"power": power, "holder": token, "uses": holder.uses, "step": step, "dice": dice}
            buttons.append(part(table, f"power-{token}", "parts/power.html", **values))
    return buttons


def _targets(action: ActionValue, power: Power, pk: int) -> tuple[tuple[Hand, Dealt], ...]:
    """The hands whose dice it may touch, each with its (position, face) pairs."""
    side, allowed = powers.touched_side(action.roll, power, pk), powers.reachable(action.roll, power, pk)
    if side is None or not power.touches_dice:
        return ()
    return tuple((hand, tuple(dice)) for hand, dice in side.dealt if dice and dice[0][0] in allowed)


def result(table: Table) -> Region | None:
    line = table.result
    if line is None or not isinstance(roll := line.facts, Settled):
        return None
    losers = _losers(table, roll)
    # A margin says nothing of a verdict that went against it.
    damage = suggested_damage(0 if roll.overruled else roll.margin)
    offer = {"damage": damage, "choices": tuple(sorted({1, 2, damage}))}
    rows = [part(table, f"loser{one.pk}", "parts/result.html#loser", character=one, **offer) for one in losers]
    down = [one for one in (*(one for one in losers if not one.is_npc), *table.npcs) if not one.physical_health]
    prompts = [part(table, f"down{one.pk}", "parts/result.html#down", character=one.badge) for one in down]
    faces = tuple(side.faces for side in roll.sides)
    dice = table.is_gm and bool(roll.npcs) and region("last-dice", "table/parts/result.html#both_sides", sides=faces)
    values = {"sequence": line.sequence, "facts": roll, "damage": damage, "dice": dice}
    return region("result", "table/parts/result.html", losers=rows, down=prompts, **values)


def _losers(table: Table, roll: Settled) -> list[Sheet]:
    """Who may take damage from a combat round."""
    if not (table.is_gm and roll.npcs):
        return []
    side, standing = (roll.npcs, table.npcs) if roll.success else (roll, table.squad)
    return [one for one in standing if any(hand.name.id == one.pk for hand in side.participants)]
