"""Items: found, bought, sold, handed over and lost. Where there is no carrier, it is the squad's stash."""

from typing import Annotated

from django.core.exceptions import ValidationError
from django.forms import IntegerField
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext

from campaigns.access import Viewer
from campaigns.powers import MAX_GRIFFES, Gear
from characters.forms import TypedGearForm
from characters.models import Character, Item, Status
from characters.models.power import power_columns
from core.errors import Stale
from sessions.engine.declaration import declare, own_character, own_holder
from sessions.engine.facts import Facts, Group, Prose, Who, never, unless_sheet_is_secret
from sessions.engine.fields import AsShown, ListedGear
from sessions.engine.move import Move, aspect
from sessions.engine.phrases import in_griffes
from sessions.models import Entry
from sessions.moves.griffes import Handed, add_griffes, unless_gift_is_hidden


class ItemAdded(Facts, kind="item_added", public=unless_sheet_is_secret, group=Group.GEAR):
    item: str
    name: Who

    @property
    def sentence(self) -> str:
        return (_("%(name)s gets “%(item)s”.") if self.name else _("“%(item)s” is added to the stash.")) % vars(self)


@declare("add-listed-item")
def add(move: Move, *, gear: ListedGear, carrier: Character | None = None) -> Entry:
    """In the stash, it is hidden until the GM reveals it or hands it out."""
    carrier = carrier and _fetch_carrier(move, carrier)
    item = move.add(Item.from_gear(gear, campaign=move.campaign, carrier=carrier, is_hidden=carrier is None))
    return move.log(ItemAdded(item=item.name, name=Who.of(carrier)), secret=item.is_hidden)


@declare("add-typed-item")
def add_typed(move: Move, *, gear: Annotated[Gear, TypedGearForm], carrier: Character | None = None) -> Entry:
    return add(move, gear=gear, carrier=carrier)


class ItemEdited(Facts, kind="item_edited", public=never, group=Group.GEAR):
    item: str

    @property
    def sentence(self) -> str:
        return _("The hidden loot “%(item)s” is amended.") % vars(self)


@declare("edit-item")
def edit(move: Move, *, item: Item, gear: Annotated[Gear, TypedGearForm], seen: AsShown = None) -> Entry:
    """Only while it is hidden. It is then as new, with all its uses."""
    item = move.fetch(item)
    if not item.is_hidden:
        raise Stale(_("“%s” is already revealed.") % item.name)
    move.rely_on(aspect(item, "is_hidden"))
    if item.uses_spent and item.max_uses:
        item.set_uses(item.max_uses)
    move.edit(item, seen, name=gear.name, weight=gear.weight, price=gear.price, **power_columns(gear.power))
    return move.log(ItemEdited(item=item.name))


class ItemRevealed(Facts, kind="item_revealed", public=unless_sheet_is_secret, group=Group.GEAR):
    # Prose, so that undoing a slip of the finger takes the name back.
    item: Prose
    name: Who

    @property
    def sentence(self) -> str:
        if not self.item:
            return _("A find, since withdrawn.")
        return (_("%(name)s gets “%(item)s”.") if self.name else _("The squad finds “%(item)s”.")) % vars(self)


@declare("reveal-item")
def reveal(move: Move, *, item: Item) -> Entry:
    item = move.fetch(item)
    if not item.is_hidden:
        raise Stale(_("“%s” is already revealed.") % item.name)
    return _reveal(move, item, None)


def _reveal(move: Move, item: Item, receiver: Character | None) -> Entry:
    move.change(item, carrier=receiver, is_hidden=False)
    return move.log(ItemRevealed(item=item.name, name=Who.of(receiver)))


class Traded(Facts, kind="trade", public=unless_sheet_is_secret, group=Group.GEAR):
    name: Who
    item: str
    price: int
    bought: bool

    @property
    def sentence(self) -> str:
        values = vars(self) | {"price": in_griffes(self.price)}
        if self.bought:
            return _("%(name)s buys “%(item)s” for %(price)s.") % values
        return _("%(name)s sells “%(item)s” for %(price)s.") % values


@declare("buy", players=lambda viewer, carrier: own_character(viewer, carrier))
def buy(move: Move, *, gear: ListedGear, carrier: Character) -> Entry:
    _check_in_realms(move)
    carrier = _fetch_carrier(move, carrier)
    if gear.price:
        add_griffes(move, carrier, -gear.price)
    move.add(Item.from_gear(gear, campaign=move.campaign, carrier=carrier))
    return move.log(Traded(name=Who.of(carrier), item=gear.name, price=gear.price, bought=True))


def _may_sell(viewer: Viewer, item: Item, price: int | None) -> bool:
    """Only the GM names a price."""
    return price is None and own_holder(viewer, item)


@declare("sell", players=_may_sell)
def sell(
    move: Move,
    *,
    item: Item,
    price: Annotated[int | None, IntegerField(label=gettext_lazy("Price"), min_value=0, max_value=MAX_GRIFFES)] = None,
) -> Entry:
    _check_in_realms(move)
    item = move.fetch(item)
    if item.carrier is None or item.carrier.is_dead:
        raise ValidationError(_("Somebody alive must carry “%s” to sell it.") % item.name)
    seller, price = _fetch_carrier(move, item.carrier), item.resale_price if price is None else price
    if price:
        add_griffes(move, seller, price)
    move.change(item, void=True)
    return move.log(Traded(name=Who.of(seller), item=item.name, price=price, bought=False))


class ItemHanded(Handed, kind="item_handed", public=unless_gift_is_hidden, group=Group.GEAR):
    item: str

    @property
    def sentence(self) -> str:
        if not self.name:
            return _("“%(item)s” goes from %(giver)s to the stash.") % vars(self)
        if not self.giver:
            return _("%(name)s takes “%(item)s” from the stash.") % vars(self)
        return self.handing(pgettext("quotation", "“%s”") % self.item)


def _may_hand_over(viewer: Viewer, item: Item, to: Character | None) -> bool:
    """One gives what one carries. The stash and the dead are open to players only in the Realms."""
    if to and to.status != Status.SQUAD:
        return False
    if item.carrier is None or item.carrier.is_dead:
        return viewer.campaign.in_realms and viewer.controls(to)
    return own_holder(viewer, item)


@declare("hand-item", players=_may_hand_over)
def hand_over(move: Move, *, item: Item, to: Character | None = None) -> Entry:
    """Its uses go with it."""
    item = move.fetch(item)
    giver, receiver = item.carrier and _fetch_carrier(move, item.carrier), to and _fetch_carrier(move, to)
    if giver == receiver:
        raise Stale(_("“%s” is already there.") % item.name)
    if giver is None or giver.is_dead:
        move.check_no_open_action()
    if item.is_hidden:
        return _reveal(move, item, receiver)
    move.change(item, carrier=receiver)
    looted = bool(giver and giver.is_dead)
    return move.log(ItemHanded(item=item.name, giver=Who.of(giver), name=Who.of(receiver), looted=looted))


class ItemDiscarded(Facts, kind="item_discarded", public=unless_sheet_is_secret, group=Group.GEAR):
    item: str
    name: Who

    @property
    def sentence(self) -> str:
        return _("“%(item)s” is gone for good.") % vars(self)


@declare("discard-item")
def discard(move: Move, *, item: Item) -> Entry:
    item = move.fetch(item)
    carrier = item.carrier and _fetch_carrier(move, item.carrier)
    move.change(item, void=True)
    return move.log(ItemDiscarded(item=item.name, name=Who.of(carrier)), secret=item.is_hidden)


def _check_in_realms(move: Move) -> None:
    if not move.campaign.in_realms:
        raise ValidationError(_("The armoury is in the Realms: buying and selling wait for the end of the mission."))


def _fetch_carrier(move: Move, carrier: Character) -> Character:
    """Their load is about to change, which undo must know."""
    move.touch(aspect(carrier, "load"))
    return move.fetch(carrier)
