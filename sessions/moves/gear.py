"""Items, their uses, and whatever changes hands."""

from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from campaigns.powers import Gear
from characters.models import Character, Item, Status
from core.errors import Stale, Unchanged
from sessions.engine.move import Move, logged, thing
from sessions.models import Entry, Kind
from sessions.moves.sheets import add_griffes


@logged
def add(move: Move, *, gear: Gear, carrier: Character | None = None) -> Entry:
    """No carrier: the stash."""
    carriers = _loads(move, carrier)
    item = move.add(Item.from_gear(gear, campaign=move.campaign, carrier=carriers[0] if carriers else None))
    return move.log(Kind.ITEM_ADDED, carriers, secret=_is_secret(carriers), item=item.name, name=_name(item.carrier))


@logged
def buy(move: Move, *, gear: Gear, carrier: Character) -> Entry:
    _check_in_realms(move)
    (carrier,) = _loads(move, carrier)
    if gear.price:
        add_griffes(move, carrier, -gear.price)
    move.add(Item.from_gear(gear, campaign=move.campaign, carrier=carrier))
    return move.log(Kind.TRADE, [carrier], name=carrier.name, item=gear.name, price=gear.price, bought=True)


@logged
def sell(move: Move, *, item: Item, price: int | None = None) -> Entry:
    _check_in_realms(move)
    item = move.fetch(item)
    if item.carrier is None or item.carrier.is_dead:
        raise ValidationError(_("Somebody alive must carry “%s” to sell it.") % item.name)
    (seller,), price = _loads(move, item.carrier), item.resale_price if price is None else price
    if price:
        add_griffes(move, seller, price)
    move.change(item, void=True)
    return move.log(
        Kind.TRADE, [seller], secret=seller.is_secret, name=seller.name, item=item.name, price=price, bought=False
    )


def _check_in_realms(move: Move) -> None:
    if not move.campaign.in_realms:
        raise ValidationError(_("The armoury is in the Realms: buying and selling wait for the end of the mission."))


@logged
def hand_over(move: Move, *, item: Item, to: Character | None = None) -> Entry:
    """To another character or, with no `to`, to the stash. Its uses go with it."""
    item = move.fetch(item)
    giver, receiver = item.carrier and move.fetch(item.carrier), to and move.fetch(to)
    if giver == receiver:
        raise Stale(_("“%s” is already there.") % item.name)
    if giver is None or giver.is_dead:
        move.check_no_open_action()
    carriers = _loads(move, giver, receiver)
    move.change(item, carrier=receiver)
    return move.log(
        Kind.ITEM_HANDED,
        carriers,
        secret=_is_hidden_gift(giver, receiver),
        item=item.name,
        giver=_name(giver),
        name=_name(receiver),
        looted=bool(giver and giver.is_dead),
    )


@logged
def discard(move: Move, *, item: Item) -> Entry:
    item = move.fetch(item)
    carriers = _loads(move, item.carrier)
    move.change(item, void=True)
    return move.log(
        Kind.ITEM_DISCARDED, carriers, secret=_is_secret(carriers), item=item.name, name=_name(item.carrier)
    )


@logged
def hand_griffes(move: Move, *, giver: Character, to: Character, amount: int) -> Entry:
    giver, to = move.fetch(giver), move.fetch(to)
    to.check_alive()
    if giver == to or amount < 1:
        raise ValidationError(_("Hand at least one Griffe to somebody else."))
    add_griffes(move, giver, -amount)
    add_griffes(move, to, amount)
    return move.log(
        Kind.GRIFFES_HANDED,
        [giver, to],
        secret=_is_hidden_gift(giver, to),
        giver=giver.name,
        name=to.name,
        amount=amount,
        looted=giver.is_dead,
    )


@logged
def use(move: Move, *, holder: Character | Item, uses: int | None = None) -> Entry:
    """A power used outside any action. `uses` is how many the page showed as left."""
    holder = move.fetch(holder)
    if uses is not None and uses != holder.uses:
        raise Stale
    if move.has_open_action():
        raise Stale(_("Dice are on the table: powers are played there, by those who have rolled."))
    holder.use()
    return _log_uses(move, Kind.USE, holder, free=move.campaign.in_realms)


@logged
def set_uses(move: Move, *, holder: Character | Item, uses: int) -> Entry:
    """The GM's last word."""
    move.running_mission()
    holder = move.fetch(holder)
    if uses == holder.uses:
        raise Unchanged
    holder.set_uses(uses)
    return _log_uses(move, Kind.USES_SET, holder)


def _log_uses(move: Move, kind: Kind, holder: Character | Item, **facts: Any) -> Entry:
    owner = holder if isinstance(holder, Character) else holder.carrier
    owners = [move.fetch(owner)] if owner else []
    assert holder.power
    return move.log(
        kind,
        owners,
        secret=_is_secret(owners),
        name=_name(owner),
        power=holder.power.name,
        uses=holder.uses,
        **facts,
    )


def _loads(move: Move, *carriers: Character | None) -> list[Character]:
    present = [move.fetch(carrier) for carrier in carriers if carrier]
    move.touch(*(thing(carrier, "load") for carrier in present))
    return present


def _is_secret(carriers: list[Character]) -> bool:
    """What an NPC has in its pockets is the GM's business."""
    return any(carrier.is_secret for carrier in carriers)


def _is_hidden_gift(giver: Character | None, receiver: Character | None) -> bool:
    """Between two NPCs, or involving somebody whom the table has not met."""
    parties = [party for party in (giver, receiver) if party]
    between_npcs = len(parties) == 2 and all(party.is_npc for party in parties)
    return between_npcs or any(party.status == Status.RESERVE for party in parties)


def _name(character: Character | None) -> str:
    return character.name if character else ""
