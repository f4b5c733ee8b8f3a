"""What new settings would change, to be shown before they are applied."""

from collections.abc import Iterable
from dataclasses import replace

from django.utils.translation import gettext as _

from campaigns.house import HouseRules
from campaigns.models import Campaign
from campaigns.words import CHARACTERISTICS, SECONDARIES_OF, Difficulty
from characters.models import Character, Status
from characters.models.character import LIVING
from sessions.models import Mission


def affected(campaign: Campaign, new: HouseRules) -> list[tuple[str, list[str]]]:
    """The name of each character or mission that would change, with how."""
    characters = campaign.characters.filter(status__in=[*LIVING, Status.ENGAGED])
    found = [(one.name, _on_character(one, new)) for one in characters]
    found += [(one.title, _on_mission(one, new)) for one in campaign.missions.filter(status=Mission.Status.RUNNING)]
    return [(name, lines) for name, lines in found if lines]


def _moved(figures: Iterable[tuple[object, int, int]]) -> list[str]:
    return [f"{label} {old} → {new}" for label, old, new in figures if old != new]


def _on_character(character: Character, new: HouseRules) -> list[str]:
    before, after = character.build, replace(character.build, house=new)
    lines = _moved(
        [
            *((CHARACTERISTICS[key], before.score(key), after.score(key)) for key in SECONDARIES_OF),
            (_("Physical health"), before.max_physical_health, after.max_physical_health),
            (_("Social health"), before.max_social_health, after.max_social_health),
        ]
    )
    if character.family and not character.effect and (power := new.power_of(character.family)) != character.power:
        lines.append(f"{power.name} ({power.summary})")
    if not character.is_npc and after.faults(character.awarded_points) and not before.faults(character.awarded_points):
        lines.append(_("Has a score outside the new limits, and keeps it until the scores are edited."))
    return lines


def _on_mission(mission: Mission, new: HouseRules) -> list[str]:
    return _moved(
        (level.label, mission.threshold(level), new.threshold(level, mission.squad_size)) for level in Difficulty
    )
