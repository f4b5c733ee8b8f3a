"""Changing the house settings, the armoury among them."""

from collections.abc import Mapping
from typing import Annotated, Any

from django import forms
from django.core.exceptions import ValidationError
from django.forms import CharField
from django.utils.translation import gettext as _

from campaigns import stock
from campaigns.house import MAX_ARMOURY, HouseRules, describe, differences
from campaigns.powers import Gear
from characters.forms import TypedGearForm
from characters.models import Character
from core import files
from core.errors import Conflict, Stale, Unchanged
from core.text import fold
from sessions.engine.declaration import declare
from sessions.engine.facts import Facts, always
from sessions.engine.fields import ListedGear
from sessions.engine.move import Move
from sessions.models import Entry


class RulesField(forms.Field):
    """The settings, as the `rules` of a rules file."""

    def to_python(self, value: Any) -> HouseRules | None:
        return None if value is None else files.validated(HouseRules, value)


class RulesChanged(Facts, kind="rules_changed", public=always):
    # As `campaigns.house.differences` gives them.
    settings: tuple[tuple[str | bool | int | None, ...], ...]

    @property
    def sentence(self) -> str:
        changes = (describe(str(setting), *values) for setting, *values in self.settings)
        return _("The GM changes the house rules: %s.") % " · ".join(changes)


@declare("change-rules", has_own_page=True)
def change_rules(
    move: Move, *, rules: Annotated[HouseRules, RulesField()], seen: Annotated[HouseRules | None, RulesField()] = None
) -> Entry:
    """`seen` is what the GM started from: only the settings that they changed are written."""
    current = move.campaign.house
    changes = Conflict.merge(dict(current), dict(seen or current), dict(rules))
    if not changes:
        raise Unchanged
    affected = _apply(move, current, changes)
    return move.log(
        RulesChanged(settings=tuple(map(tuple, differences(current, move.campaign.house)))), also_about=affected
    )


def _apply(move: Move, current: HouseRules, changes: Mapping[str, Any]) -> list[Character]:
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


class ArmouryChanged(Facts, kind="armoury", public=always):
    item: str
    listed: bool

    @property
    def sentence(self) -> str:
        wording = _("The armoury lists “%(item)s”.") if self.listed else _("The armoury no longer lists “%(item)s”.")
        return wording % vars(self)


@declare("list-item")
def list_item(move: Move, *, gear: Annotated[Gear, TypedGearForm], replaces: Annotated[str, CharField()] = "") -> Entry:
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
    return move.log(ArmouryChanged(item=gear.name, listed=True))


@declare("unlist-item")
def unlist_item(move: Move, *, gear: ListedGear) -> Entry:
    armoury = tuple(one for one in move.campaign.house.gear.values() if one not in (gear, stock.translated(gear)))
    _apply(move, move.campaign.house, {"armoury": armoury})
    return move.log(ArmouryChanged(item=gear.name, listed=False))
