from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import islice
from typing import Any

from django import template
from django.template.defaultfilters import floatformat
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from sessions import wording
from sessions.models import Entry

register = template.Library()

_FORM_ATTRIBUTES = {"id": "id", "css": "class", "confirm": "hx-confirm", "mode": "data-mode"}


@register.simple_block_tag(takes_context=True)
def move(context: template.Context, content: str, name: str, **options: Any) -> SafeString:
    """A form that posts one move. Options are hidden fields, except for those of `_FORM_ATTRIBUTES`.

    `mode` tells the script how it behaves: "stay" leaves its drawer open, "repeat" also counts rapid taps.
    """
    url = reverse(f"play:{name}", args=[context["campaign"].slug])
    attributes = [(_FORM_ATTRIBUTES[key], value) for key, value in options.items() if key in _FORM_ATTRIBUTES and value]
    hidden = {key: value for key, value in options.items() if key not in _FORM_ATTRIBUTES and value is not None}
    hidden |= {"csrfmiddlewaretoken": context.get("csrf_token"), "key": context.get("page_key")}
    return format_html(
        '<form method="post" action="{url}" hx-post="{url}" autocomplete="off"{attributes}>{hidden}{content}</form>',
        url=url,
        attributes=format_html_join("", ' {}="{}"', attributes),
        hidden=format_html_join(
            "",
            '<input type="hidden" name="{}" value="{}">',
            ((key, str(value)) for key, value in hidden.items()),
        ),
        content=content,
    )


@register.filter
def die(face: int) -> SafeString:
    return format_html('<span class="die die-{0}">{0} </span>', face)


@register.filter
def dice(faces: Iterable[int]) -> SafeString:
    return format_html_join("", "{}", ((die(face),) for face in faces))


@register.simple_tag
def heap(count: int, arrived: int, faces: str) -> SafeString:
    """A bowl's dice. The faces are only for the look; the last to arrive drop in."""
    shown = ((faces[at % len(faces)], " fresh" if at >= count - arrived else "") for at in range(count))
    return format_html_join("", '<i class="die die-{}{}"></i>', shown)


@register.filter
def sentence(entry: Entry) -> str:
    return wording.sentence(entry.kind, entry.facts)


@register.filter
def hands(facts: Mapping[str, Any]) -> list[tuple[str, list[int]]]:
    """A logged side's faces, dealt back to those who drew them."""
    faces = iter(facts["faces"])
    return [(hand["name"], list(islice(faces, hand["dice"]))) for hand in facts["participants"]]


@register.filter
def margin(facts: Mapping[str, Any]) -> int:
    return int(facts["total"] - facts["threshold"])


@register.filter
def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−") if number else "0"


@register.filter
def magnitude(number: float) -> float:
    return abs(number)


@register.filter
def percent(chance: Fraction) -> str:
    """Only what is certain reads 0 or 100."""
    rounded = int(chance * 100 + Fraction(1, 2))
    shown = "<\xa01" if rounded == 0 < chance else ">\xa099" if rounded == 100 and chance < 1 else rounded
    return _("%s%%") % shown


@register.filter
def rank_in(character: Any, picked: list[Any]) -> int | str:
    return picked.index(character) + 1 if picked and character in picked else ""


@register.filter
def characteristic_name(house: Any, key: str) -> str:
    return str(house.name_of(key))


@register.filter
def decimal(number: Fraction) -> str:
    return floatformat(float(number), 1)


@register.filter
def damage_choices(margin: int) -> list[int]:
    return sorted({1, 2, max(3, margin)})
