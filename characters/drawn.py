"""Characters drawn with the dice."""

from collections.abc import Sequence
from random import Random
from typing import Any

from campaigns.house import HouseRules
from characters import faces, names, oddities, rules
from characters.models import Character
from characters.models.character import LIVING
from core.text import whole_number

# What can be drawn again by itself.
PARTS = ("name", "face", *oddities.KINDS)


def sheet(house: HouseRules, family: str, source: Random, others: Sequence[Character]) -> dict[str, Any]:
    """A whole character, who is like none of the `others`."""
    parts = {one: part(one, family, source, others) for one in PARTS}
    return {"family": family, **parts, **rules.random_build(house, source).secondaries}


def part(which: str, family: str, source: Random, others: Sequence[Character], instead_of: str = "") -> str | int:
    if which == "name":
        return names.random_name(family, source, [one.name for one in others])
    living = [one for one in others if one.status in LIVING and not one.is_npc]
    if which == "face":
        kin = [one.face for one in living if one.family == family]
        return faces.draw(
            family, source, [*kin, *filter(None, [whole_number(instead_of)])], [one.face for one in living]
        )
    # Avoid the others' texts, but leave one to draw. If there are too many to avoid, the squad's matter most.
    avoided = sorted(living, key=lambda one: not one.is_secret)[-(len(oddities.TEXTS[which]) - 2) :]
    return oddities.draw(which, source, {instead_of, *(getattr(one, which) for one in avoided)})
