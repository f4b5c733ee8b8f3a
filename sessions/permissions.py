"""What a player may do. Any move that is not listed here is the GM's alone."""

from collections.abc import Callable, Mapping
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from campaigns.access import Viewer
from campaigns.words import Secondary
from characters.models import Character, Item, Status
from characters.rules import MAX_SCORE
from sessions.models import Kind

Check = Callable[[Viewer, Mapping[str, Any]], bool]


def _owns(field: str) -> Check:
    def check(viewer: Viewer, data: Mapping[str, Any]) -> bool:
        row = data[field]
        owner: Any = row.carrier if isinstance(row, Item) else row
        return viewer.controls(owner) and owner.status in (Status.SQUAD, Status.ABSENT)

    return check


def _may_hand_item(viewer: Viewer, data: Mapping[str, Any]) -> bool:
    """One gives what one carries. The stash and the dead are open to players only in the Realms."""
    giver, to = data["item"].carrier, data["to"]
    if to and to.status != Status.SQUAD:
        return False
    if giver is None or giver.is_dead:
        return viewer.campaign.in_realms and viewer.controls(to)
    return _owns("item")(viewer, data)


def _may_hand_griffes(viewer: Viewer, data: Mapping[str, Any]) -> bool:
    return _owns("giver")(viewer, data) and data["to"].status == Status.SQUAD


PLAYER_MOVES: dict[str, Check] = {
    "declare": _owns("character"),
    "withdraw": _owns("character"),
    "roll-hand": _owns("character"),
    "power": _owns("holder"),
    "use": _owns("holder"),
    "buy": _owns("carrier"),
    "sell": lambda viewer, data: data["price"] is None and _owns("item")(viewer, data),
    "hand-item": _may_hand_item,
    "hand-griffes": _may_hand_griffes,
}


def check_player_edit(character: Character, changes: Mapping[str, Any]) -> None:
    """Once a character has served, their player can only spend awarded points, and only in the Realms."""
    if not changes.keys() & {"family", *Secondary.values} or character.status == Status.RESERVE:
        return
    if not character.campaign.in_realms:
        raise ValidationError(_("During a mission, only the GM changes a family or a score."))
    has_served = character.entries.in_force().filter(kind__in=[Kind.MISSION_STARTED, Kind.MISSION_ENDED]).exists()
    # A score above a new house limit may come down to it, or no point could be spent again.
    limit = character.campaign.house.max_score or MAX_SCORE
    lowered = any(changes.get(key, score) < min(score, limit) for key, score in character.secondaries.items())
    if has_served and ("family" in changes or lowered):
        raise ValidationError(_("After a first mission, only the GM changes a family or lowers a score."))
