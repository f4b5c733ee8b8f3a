from typing import Any

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from campaigns.house import HouseRules
from campaigns.words import SECONDARIES_OF, Family
from characters import faces, health
from characters.forms import TypedGearForm
from characters.models import Character
from characters.rules import Build
from characters.tempers import TEMPERS
from core import pdf

register = template.Library()


@register.simple_tag
def face(character: Character) -> SafeString:
    """The portrait, or else the face or the emblem."""
    if character.portrait_url:
        return format_html('<img class="emblem photo" src="{}" alt="">', character.portrait_url)
    return drawn(character.drawing)


@register.filter
def portrait_on_paper(character: Character) -> str:
    """The `src` of an uploaded portrait."""
    portrait = character.portrait
    return pdf.picture(character.portrait_url, lambda: portrait.data_url) if portrait else ""


@register.simple_tag
def drawn(drawing: str) -> SafeString:
    """By its address, so that live pages stay light and the browser fetches it once."""
    return format_html('<img class="emblem sketch" src="{}" alt="">', faces.url(drawing))


@register.simple_tag
def drawn_on_paper(drawing: str, label: str) -> SafeString:
    """With no label, it is only a decoration."""
    opening = format_html('<svg role="img" aria-label="{}"', label) if label else "<svg"
    return mark_safe((faces.svg(drawing) or "").replace("<svg", opening, 1))


@register.simple_tag(takes_context=True)
def fill_in(context: template.Context, name: str, label: str, *places: int, kind: str = "text") -> str:
    """A field of a blank sheet, and nothing on a character's. Its name holds its places, and its label the last."""
    if context["character"]:
        return ""
    # Fields of the same name would share their value, so the sheets after the first add their number.
    parts = [name, *places, *([f"sheet{context['number'] + 1}"] if context["number"] else [])]
    return format_html(
        '<input class="fill-in" type="{kind}" name="{name}" title="{label}" aria-label="{label}" autocomplete="off">',
        kind=kind,
        name="-".join(map(str, parts)),
        label=" ".join(map(str, [label, *places[-1:]])),
    )


@register.simple_tag(takes_context=True)
def tick(context: template.Context, name: str, label: str, *places: int) -> str:
    return fill_in(context, name, label, *places, kind="checkbox")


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
    return [
        {"key": key, "name": label, "power": house.power_of(key), "temper": TEMPERS[key]}
        for key, label in Family.choices
    ]


@register.simple_tag
def health_tracks(character: Character) -> tuple[health.Track, ...]:
    return health.tracks(character.build, character.physical_health, character.social_health)


@register.simple_tag
def blank_gear_form(house: HouseRules) -> TypedGearForm:
    return TypedGearForm(house)


@register.filter
def boxes(now: int, most: int) -> list[tuple[bool, int, int]]:
    """For each box: whether it is full, the value that tapping it gives, and the change that this is."""
    targets = [(box <= now, box - 1 if box <= now else box) for box in range(1, most + 1)]
    return [(full, target, target - now) for full, target in targets]


@register.filter
def field(form: Any, name: str) -> Any:
    return form[name]
