"""Griffes earned, spent and handed over."""

from collections.abc import Iterable
from typing import Annotated

from django.core.exceptions import ValidationError
from django.forms import IntegerField
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from campaigns.access import Viewer
from campaigns.powers import MAX_GRIFFES
from characters.models import Character, Status
from sessions.engine.declaration import declare, own_character
from sessions.engine.facts import Facts, Group, Who, unless_in_reserve, unless_sheet_is_secret
from sessions.engine.move import Move
from sessions.engine.phrases import in_griffes
from sessions.models import Entry

Amount = Annotated[int, IntegerField(label=gettext_lazy("Griffes"))]


class GriffesChanged(Facts, kind="griffes", public=unless_sheet_is_secret, group=Group.GEAR):
    name: Who
    amount: int

    @property
    def sentence(self) -> str:
        wording = _("%(name)s pockets %(griffes)s.") if self.amount > 0 else _("%(name)s parts with %(griffes)s.")
        return wording % {"name": self.name, "griffes": in_griffes(abs(self.amount))}


@declare("griffes")
def adjust(move: Move, *, character: Character, amount: Amount, lose: bool = False) -> Entry:
    character, amount = move.fetch(character), -abs(amount) if lose else amount
    character.check_alive()
    add_griffes(move, character, amount)
    return move.log(GriffesChanged(name=Who.of(character), amount=amount))


def unless_gift_is_hidden(about: Iterable[Character]) -> bool:
    """It is between two NPCs, or involves somebody whom the table has not met."""
    parties = list(about)
    between_npcs = len(parties) == 2 and all(party.is_npc for party in parties)
    return not between_npcs and unless_in_reserve(parties)


class Handed(Facts):
    giver: Who
    name: Who
    looted: bool

    def handing(self, what: str) -> str:
        if self.looted:
            return _("%(name)s takes %(what)s, which %(giver)s no longer needs.") % (vars(self) | {"what": what})
        return _("%(giver)s hands %(what)s to %(name)s.") % (vars(self) | {"what": what})


class GriffesHanded(Handed, kind="griffes_handed", public=unless_gift_is_hidden, group=Group.GEAR):
    amount: int

    @property
    def sentence(self) -> str:
        return self.handing(in_griffes(self.amount))


def _may_hand_over(viewer: Viewer, giver: Character, to: Character) -> bool:
    return own_character(viewer, giver) and to.status == Status.SQUAD


@declare("hand-griffes", players=_may_hand_over)
def hand_over(move: Move, *, giver: Character, to: Character, amount: Amount) -> Entry:
    giver, to = move.fetch(giver), move.fetch(to)
    to.check_alive()
    if giver == to or amount < 1:
        raise ValidationError(_("Hand at least one Griffe to somebody else."))
    add_griffes(move, giver, -amount)
    add_griffes(move, to, amount)
    return move.log(GriffesHanded(giver=Who.of(giver), name=Who.of(to), amount=amount, looted=giver.is_dead))


def add_griffes(move: Move, character: Character, amount: int) -> None:
    if not amount:
        raise ValidationError(_("Say how many Griffes."))
    if character.griffes + amount < 0:
        raise ValidationError(
            _("%(name)s does not have enough Griffes: %(griffes)s, where it takes %(amount)s.")
            % {"name": character.name, "griffes": character.griffes, "amount": -amount}
        )
    if character.griffes + amount > MAX_GRIFFES:
        raise ValidationError(_("A purse holds %s Griffes at most.") % MAX_GRIFFES)
    move.change(character, griffes=character.griffes + amount)
