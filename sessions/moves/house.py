"""Changing the house settings, the armoury among them."""

from collections.abc import Mapping
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from campaigns.house import MAX_ARMOURY, HouseRules, differences
from campaigns.powers import Gear
from core.errors import Conflict, Stale, Unchanged
from core.text import fold
from sessions.engine.move import Move, logged
from sessions.models import Entry, Kind


@logged
def change_rules(move: Move, *, rules: HouseRules, seen: HouseRules | None = None) -> Entry:
    """`seen` is what the GM started from: only the settings that they changed are written."""
    current = move.campaign.house
    changes = Conflict.merge(dict(current), dict(seen or current), dict(rules))
    if not changes:
        raise Unchanged
    affected = _apply(move, current, changes)
    return move.log(Kind.RULES_CHANGED, affected, secret=False, settings=differences(current, move.campaign.house))


def _apply(move: Move, current: HouseRules, changes: Mapping[str, Any]) -> list[Any]:
    """Returns the player characters whose health had to follow."""
    everybody = list(move.campaign.characters.all()) if "rounding" in changes else []
    was_full = {one.pk: one.full_tracks for one in everybody}
    move.change(move.campaign, house_settings=current.model_copy(update=changes).to_settings())
    if everybody:
        move.touch("rounding")
    moved = []
    for one in everybody:
        if healths := one.healths_after_new_maximum(was_full[one.pk]):
            moved.append(move.change(one, **healths))
    return [one for one in moved if not one.is_secret]


@logged
def list_item(move: Move, *, gear: Gear, replaces: str = "") -> Entry:
    """Adds an item to the armoury, or rewrites one. What characters already own does not change."""
    listed = move.campaign.house.gear
    if replaces and replaces not in listed:
        raise Stale(_("That item is not on the list."))
    if any(fold(name) == fold(gear.name) for name in listed if name != replaces):
        raise ValidationError(_("“%s” is already on the list.") % gear.name)
    armoury = [gear if name == replaces else one for name, one in listed.items()] + ([] if replaces else [gear])
    if len(armoury) > MAX_ARMOURY:
        raise ValidationError(_("The armoury holds %s items at most.") % MAX_ARMOURY)
    _apply(move, move.campaign.house, {"armoury": tuple(armoury)})
    return move.log(Kind.ARMOURY, item=gear.name, listed=True)


@logged
def unlist_item(move: Move, *, gear: Gear) -> Entry:
    armoury = tuple(one for name, one in move.campaign.house.gear.items() if name != gear.name)
    _apply(move, move.campaign.house, {"armoury": armoury})
    return move.log(Kind.ARMOURY, item=gear.name, listed=False)
