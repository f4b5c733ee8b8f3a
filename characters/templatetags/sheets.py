from typing import Any

from django import template
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from campaigns.house import HouseRules
from campaigns.templatetags.emblems import emblem
from campaigns.words import SECONDARIES_OF, Family
from characters.models import Character
from characters.rules import Build

register = template.Library()


@register.simple_tag
def face(character: Character) -> SafeString:
    """The portrait, or else the family's emblem."""
    if not character.portrait_id:
        return emblem(character.family)
    url = reverse("characters:portrait", args=[character.campaign.slug, character.pk])
    return format_html('<img class="emblem photo" src="{}?v={}" alt="">', url, character.portrait_id)


@register.simple_tag
def characteristics(house: HouseRules, build: Build | str | None = None) -> list[dict[str, Any]]:
    """The three primaries, each with its three secondaries."""

    def one(key: str) -> dict[str, Any]:
        return {
            "key": key,
            "name": house.name_of(key),
            "score": build.score(key) if isinstance(build, Build) else "",
        }

    return [one(primary) | {"secondaries": list(map(one, keys))} for primary, keys in SECONDARIES_OF.items()]


@register.simple_tag
def families(house: HouseRules) -> list[dict[str, Any]]:
    return [{"key": key, "name": label, "power": house.power_of(key)} for key, label in Family.choices]


@register.simple_tag
def health_tracks(character: Character) -> list[dict[str, Any]]:
    build = character.build
    return [
        {
            "key": "physical",
            "name": _("Physical health"),
            "now": character.physical_health,
            "most": build.max_physical_health,
        },
        {
            "key": "social",
            "name": _("Social health"),
            "now": character.social_health,
            "most": build.max_social_health,
        },
    ]


@register.filter
def boxes(now: int, most: int) -> list[tuple[bool, int, int]]:
    """For each box: whether it is full, the value that tapping it gives, and the change that this is."""
    targets = [(box <= now, box - 1 if box <= now else box) for box in range(1, most + 1)]
    return [(full, target, target - now) for full, target in targets]


@register.filter
def field(form: Any, name: str) -> Any:
    return form[name]
