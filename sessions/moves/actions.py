"""Once the dice are on the table: play powers, then settle or cancel."""

from collections.abc import Sequence
from typing import Annotated, Any

from django.core.exceptions import ValidationError
from django.forms import TypedMultipleChoiceField
from django.utils.translation import gettext as _
from pydantic import Field

from campaigns.powers import Effect
from characters.models import Character, Item, Status
from core.errors import Stale
from sessions.engine.declaration import declare, own_holder
from sessions.engine.facts import Facts, Group, Who, always
from sessions.engine.fields import RealDice
from sessions.engine.move import Move
from sessions.engine.phrases import joined
from sessions.models import Action, Entry
from sessions.moves.open_action import Attempt, Faces, attempt, current
from sessions.moves.pools import set_pool
from sessions.rules import powers
from sessions.rules.pool import MAX_DICE

Positions = Annotated[Sequence[int], TypedMultipleChoiceField(choices=[(at, at) for at in range(MAX_DICE)], coerce=int)]


class PowerPlayed(Facts, kind="power", public=always, group=Group.POWER):
    name: Who
    power: str
    effect: Effect
    amount: int
    text: str
    # Those left. None if they are not counted, or are an NPC's.
    uses: int | None
    total_before: int
    threshold_before: int
    total: int
    threshold: int
    # For a power that changes dice.
    faces_before: Faces = ()
    faces_after: Faces = ()
    typed: bool = False

    @property
    def sentence(self) -> str:
        used = _("%(name)s uses “%(power)s”.") % vars(self)
        if self.effect == Effect.WORDS:
            return joined(used, self.text)
        change = _("From %(total_before)s against %(threshold_before)s to %(total)s against %(threshold)s.")
        return joined(used, change % vars(self))


@declare("power", players=own_holder)
def play_power(
    move: Move,
    *,
    action: Action,
    step: int,
    holder: Item | Character,
    positions: Positions = (),
    down: bool = False,
    faces: RealDice = (),
) -> Entry:
    action, holder = _rolled(move, action, step), move.fetch(holder)
    holder.use()
    owner = holder if isinstance(holder, Character) else holder.carrier
    assert owner
    assert holder.power
    owner, power, before = move.fetch(owner), holder.power, action.roll
    if owner.status not in (Status.SQUAD, Status.ENGAGED):
        raise ValidationError(_("%s is not at the table.") % owner.name)
    roll = powers.play(before, power, owner.pk, powers.Aim(positions, down, faces), move.dice)
    move.change(action, roll=roll, step=move.next_sequence, spent=[*action.spent, holder.token])
    played = PowerPlayed(
        name=Who.of(owner),
        power=power.name,
        effect=power.effect,
        amount=power.amount,
        text=power.text,
        uses=None if owner.is_npc else holder.uses,
        total_before=before.squad.total,
        threshold_before=before.threshold,
        total=roll.squad.total,
        threshold=roll.threshold,
    )
    if power.touches_dice:
        old, new = (powers.touched_side(state, power, owner.pk) for state in (before, roll))
        assert old
        assert new
        was, now = (tuple(side.faces[at] for at in sorted(set(positions))) for side in (old, new))
        played = played.model_copy(update={"faces_before": was, "faces_after": now, "typed": bool(faces)})
    return move.log(played, action=action)


class Settled(Attempt, kind="roll", public=always, group=Group.ROLL):
    closes_action = True

    faces: Annotated[tuple[Annotated[int, Field(ge=1, le=6)], ...], Field(max_length=MAX_DICE)]
    pot_after: int
    cemetery_after: int
    success: bool
    overruled: bool

    @property
    def verdict(self) -> str:
        if self.overruled:
            return _("The GM rules it a success.") if self.success else _("The GM rules it a failure.")
        return _("Success.") if self.success else _("Failure.")

    @property
    def sentence(self) -> str:
        return joined(self.totals, self.verdict)


@declare("settle")
def settle(move: Move, *, action: Action, step: int, ruling: bool | None = None) -> Entry:
    """`ruling` is the GM's last word, when it is not the dice's."""
    action, mission = _rolled(move, action, step), move.running_mission()
    roll = action.roll
    success = roll.success if ruling is None else ruling
    if success is None:
        raise ValidationError(_("Neither side has a die: say who wins this round."))
    bowls = set_pool(move, mission, mission.pool.settle(roll.squad.faces))
    if roll.npcs:
        encounter = move.running_encounter()
        told = attempt(move, action, set_pool(move, encounter, encounter.pool.settle(roll.npcs.faces)))
        move.change(encounter, rounds=encounter.rounds + 1)
    else:
        told = attempt(move, action)
    _close(move, action, Action.Status.SETTLED)
    return move.log(Settled(**told, **bowls, success=success, overruled=success != roll.success), action=action)


class Cancelled(Attempt, kind="cancelled", public=always):
    closes_action = True

    rolled: bool

    @property
    def sentence(self) -> str:
        so_far = self.totals if self.rolled else f"{self.challenge}."
        return joined(so_far, _("The GM cancels the action, and the dice go back."))


@declare("cancel")
def cancel(move: Move, *, action: Action, step: int) -> Entry:
    """The dice go back as they came, and the powers played are refunded."""
    action = current(move, action, step)
    for token in action.spent:
        model, pk = token.split("-")
        found: Any = (Item if model == "item" else Character).objects.filter(pk=pk).first()
        if found and (holder := move.watch(found)).uses is not None and holder.uses_spent:
            holder.set_uses(holder.uses + 1)
    _close(move, action, Action.Status.CANCELLED)
    return move.log(Cancelled(**attempt(move, action), rolled=action.is_rolled), action=action)


class NoDice(Facts, kind="no_dice", public=always, group=Group.BOWLS):
    by_npcs: bool = False

    @property
    def sentence(self) -> str:
        if self.by_npcs:
            return _("The NPCs' Pot is empty: their action fails.")
        return _("The Pot is empty: the action fails.")


@declare("no-dice")
def fail_for_want_of_dice(move: Move, *, npcs: bool = False) -> Entry:
    move.open_session()
    if (move.running_encounter() if npcs else move.running_mission()).pot:
        raise Stale(_("The Pot is not empty."))
    return move.log(NoDice(by_npcs=True) if npcs else NoDice())


def _rolled(move: Move, action: Action, step: int) -> Action:
    action = current(move, action, step)
    if not action.is_rolled:
        raise Stale(_("Some dice are still to be rolled."))
    return action


def _close(move: Move, action: Action, status: Action.Status) -> None:
    move.change(action, status=status, step=move.next_sequence)
    move.touch("table")
