"""The GM's changes to the bowls: rests, dice moved, and the size of the pool or of the squad."""

from typing import Annotated, Any

from django.core.exceptions import ValidationError
from django.forms import IntegerField
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from sessions.engine.declaration import declare
from sessions.engine.facts import Bowls, Facts, Group, PoolChange, always
from sessions.engine.move import Move, aspect
from sessions.engine.phrases import joined
from sessions.models import Encounter, Entry, PoolHolder
from sessions.models.mission import MAX_SQUAD_SIZE
from sessions.rules.pool import DICE_PER_CHARACTER, MAX_DICE, Pool


def set_pool(move: Move, holder: PoolHolder, pool: Pool) -> PoolChange:
    """Returns the facts that every change of a pool logs."""
    before = holder.pool
    move.touch(aspect(holder, "pool"))
    move.change(holder, pool=pool)
    return {
        "pot_before": before.pot,
        "cemetery_before": before.cemetery,
        "pot_after": pool.pot,
        "cemetery_after": pool.cemetery,
    }


def _holder(move: Move, npcs: bool) -> PoolHolder:
    move.check_no_open_action()
    return move.running_encounter() if npcs else move.running_mission()


class BowlsChanged(Bowls, Facts):
    """Either the squad's own fields are there, or `npcs`."""

    npcs: Bowls | None = None

    @property
    def npc_bowls(self) -> Bowls | None:
        return self.npcs

    @property
    def whose(self) -> str:
        return _("NPCs' bowls.") if self.npcs else ""


def _change(move: Move, holder: PoolHolder, pool: Pool) -> dict[str, Any]:
    """Returns the fields of a `BowlsChanged`."""
    if pool == holder.pool:
        raise ValidationError(_("That would leave the bowls as they are."))
    change = set_pool(move, holder, pool)
    return {"npcs": Bowls(**change)} if isinstance(holder, Encounter) else dict(change)


class Rested(BowlsChanged, kind="rest", public=always, group=Group.BOWLS):
    dice: int

    @property
    def sentence(self) -> str:
        wording = ngettext(
            "A rest brings %(dice)s die back to the Pot.", "A rest brings %(dice)s dice back to the Pot.", self.dice
        )
        return joined(self.whose, wording % vars(self))


@declare("rest")
def rest(
    move: Move, *, dice: Annotated[int | None, IntegerField(label=gettext_lazy("Dice"))] = None, npcs: bool = False
) -> Entry:
    holder = _holder(move, npcs)
    dice = holder.pool.usual_rest if dice is None else dice
    if not holder.cemetery:
        raise ValidationError(_("The Cemetery is empty: there is no die to bring back."))
    if not 1 <= dice <= holder.cemetery:
        raise ValidationError(_("A rest can bring back from 1 to %s dice.") % holder.cemetery)
    return move.log(Rested(dice=dice, **_change(move, holder, holder.pool.revive(dice))))


class DiceMoved(BowlsChanged, kind="dice_moved", public=always, group=Group.BOWLS):
    to_pot: int

    @property
    def sentence(self) -> str:
        dice = abs(self.to_pot)
        if self.to_pot > 0:
            wording = ngettext("The GM puts %s die back in the Pot.", "The GM puts %s dice back in the Pot.", dice)
        else:
            wording = ngettext("The GM sends %s die to the Cemetery.", "The GM sends %s dice to the Cemetery.", dice)
        return joined(self.whose, wording % dice)


@declare("move-dice")
def move_dice(
    move: Move, *, to_pot: Annotated[int, IntegerField(label=gettext_lazy("Dice"))], npcs: bool = False
) -> Entry:
    """A negative number goes the other way."""
    holder = _holder(move, npcs)
    return move.log(DiceMoved(to_pot=to_pot, **_change(move, holder, holder.pool.revive(to_pot))))


class PoolResized(BowlsChanged, kind="pool_resized", public=always, group=Group.BOWLS):
    size: int

    @property
    def sentence(self) -> str:
        wording = ngettext(
            "The GM sets the pool to %(size)s die in all.", "The GM sets the pool to %(size)s dice in all.", self.size
        )
        return joined(self.whose, wording % vars(self))


@declare("resize-pool")
def resize(
    move: Move,
    *,
    size: Annotated[int, IntegerField(label=gettext_lazy("Dice in all"), min_value=0, max_value=MAX_DICE)],
    npcs: bool = False,
) -> Entry:
    holder = _holder(move, npcs)
    return move.log(PoolResized(size=size, **_change(move, holder, holder.pool.resize(size))))


class Recounted(Bowls, Facts):
    """The size and the bowls are there only if the GM counted one more or one fewer."""

    squad_size: int | None = None

    @property
    def new_count(self) -> str:
        if self.squad_size is None:
            return ""
        return ngettext(
            "The mission now counts %(squad_size)s player.",
            "The mission now counts %(squad_size)s players.",
            self.squad_size,
        ) % vars(self)


def recount(move: Move, players: int) -> dict[str, Any]:
    """Counts more or fewer players in the mission, with their dice. Returns the fields of a `Recounted`."""
    mission = move.running_mission()
    move.check_no_open_action()
    if not players or not 1 <= mission.squad_size + players <= MAX_SQUAD_SIZE:
        raise ValidationError(_("A mission counts from 1 to %s players.") % MAX_SQUAD_SIZE)
    move.change(mission, squad_size=mission.squad_size + players)
    pool = mission.pool.resize(max(0, mission.pool.size + DICE_PER_CHARACTER * players))
    return {"squad_size": mission.squad_size, **set_pool(move, mission, pool)}


class SquadResized(Recounted, kind="squad_resized", public=always, group=Group.BOWLS):
    @property
    def sentence(self) -> str:
        return self.new_count


@declare("resize-squad")
def resize_squad(move: Move, *, players: int) -> Entry:
    return move.log(SquadResized(**recount(move, players)))
