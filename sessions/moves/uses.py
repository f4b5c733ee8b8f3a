"""A power's uses, outside any action."""

from typing import Annotated

from django.forms import IntegerField
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from characters.models import Character, Item
from core.errors import Stale, Unchanged
from sessions.engine.declaration import declare, own_holder
from sessions.engine.facts import Facts, Group, Who, unless_sheet_is_secret
from sessions.engine.move import Move
from sessions.engine.phrases import joined
from sessions.models import Entry


class Uses(Facts):
    name: Who
    power: str
    # Those left, or None if they are not counted.
    uses: int | None

    @property
    def uses_left(self) -> str:
        if self.uses is None:
            return ""
        return ngettext("%s use left.", "%s uses left.", self.uses) % self.uses if self.uses else _("It is spent.")


class Used(Uses, kind="use", public=unless_sheet_is_secret, group=Group.POWER):
    free: bool

    @property
    def sentence(self) -> str:
        cost = _("In the Realms, that is free.") if self.free else self.uses_left
        return joined(_("%(name)s uses “%(power)s”.") % vars(self), cost)


@declare("use", players=own_holder)
def use(move: Move, *, holder: Item | Character, uses: int | None = None) -> Entry:
    """`uses` is how many the page showed as left."""
    holder = move.fetch(holder)
    if uses is not None and uses != holder.uses:
        raise Stale
    if move.has_open_action():
        raise Stale(_("Dice are on the table: powers are played there, by those who have rolled."))
    holder.use()
    assert holder.power
    return move.log(
        Used(name=_owner(move, holder), power=holder.power.name, uses=holder.uses, free=move.campaign.in_realms)
    )


class UsesSet(Uses, kind="uses_set", public=unless_sheet_is_secret, group=Group.POWER):
    @property
    def sentence(self) -> str:
        return joined(_("The GM sets the uses of “%(power)s”.") % vars(self), self.uses_left)


@declare("set-uses")
def set_uses(
    move: Move, *, holder: Item | Character, uses: Annotated[int, IntegerField(label=gettext_lazy("Uses"))]
) -> Entry:
    """The GM's last word."""
    move.running_mission()
    holder = move.fetch(holder)
    if uses == holder.uses:
        raise Unchanged
    holder.set_uses(uses)
    assert holder.power
    facts = UsesSet(name=_owner(move, holder), power=holder.power.name, uses=holder.uses)
    return move.log(facts, secret=isinstance(holder, Item) and holder.is_hidden)


def _owner(move: Move, holder: Item | Character) -> Who:
    owner = holder if isinstance(holder, Character) else holder.carrier
    return Who.of(owner and move.fetch(owner))
