"""What a power does to a roll."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from campaigns.powers import Effect, Power, Reach
from sessions.rules import dice
from sessions.rules.action import Roll, Side


@dataclass(frozen=True)
class Aim:
    """The dice that a power is played on, by position in their side, with typed faces for a reroll."""

    positions: Sequence[int] = ()
    down: bool = False
    typed: Sequence[int] = ()


def touched_side(roll: Roll, power: Power, owner: int) -> Side | None:
    """The side whose dice the power may touch. Outside combat there is no other side."""
    own, other = _sides(roll, owner)
    side = other if power.reach == Reach.OTHER else own
    return side if isinstance(side, Side) else None


def reachable(roll: Roll, power: Power, owner: int) -> list[int]:
    side = touched_side(roll, power, owner)
    if side is None:
        return []
    return side.positions_of(owner) if power.reach == Reach.OWN else list(range(len(side.faces)))


def play(roll: Roll, power: Power, owner: int, aim: Aim, source: Random) -> Roll:
    own, other = _sides(roll, owner)
    match power.effect:
        case Effect.WORDS:
            return roll
        case Effect.ADD:
            return _with_side(roll, own, replace(own, modifier=own.modifier + power.amount))
        case Effect.SUBTRACT if isinstance(other, Side):
            return _with_side(roll, other, replace(other, modifier=other.modifier - power.amount))
        case Effect.SUBTRACT:
            return replace(roll, against=max(0, roll.threshold - power.amount))
    return _change_dice(roll, power, owner, aim, source)


def _change_dice(roll: Roll, power: Power, owner: int, aim: Aim, source: Random) -> Roll:
    side, allowed = touched_side(roll, power, owner), reachable(roll, power, owner)
    positions = sorted(set(aim.positions))
    most = power.amount if power.effect == Effect.REROLL else 1
    if side is None or not allowed or not set(positions) <= set(allowed):
        raise ValidationError(
            _("“%(name)s” can only touch: %(reach)s.") % {"name": power.name, "reach": power.reach.label}
        )
    if not 1 <= len(positions) <= most:
        raise ValidationError(ngettext("Pick %(most)s die.", "Pick from 1 to %(most)s dice.", most) % {"most": most})
    if power.effect == Effect.REROLL:
        faces = dice.throw(len(positions), source, aim.typed)
        roll = replace(roll, typed=roll.typed or bool(aim.typed))
    else:
        before = side.faces[positions[0]]
        moved = before - power.amount if aim.down else before + power.amount
        faces = (power.amount if power.effect == Effect.SET else min(6, max(1, moved)),)
        if faces[0] == before:
            raise ValidationError(_("That die would stay on %s. Pick another: the use is not spent.") % before)
    return _with_side(roll, side, side.with_faces(positions, faces))


def _sides(roll: Roll, owner: int) -> tuple[Side, Side | int]:
    if sides := roll.sides_of(owner):
        return sides
    raise ValidationError(_("Only those who rolled at least one die may use a power."))


def _with_side(roll: Roll, old: Side, new: Side) -> Roll:
    return replace(roll, squad=new) if old is roll.squad else replace(roll, against=new)
