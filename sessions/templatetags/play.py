import functools
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from django import template
from django.template.defaultfilters import floatformat
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from campaigns.access import Viewer
from campaigns.value import CampaignValue
from core.regions import html_of, region
from core.templatetags.ui import post
from core.text import signed
from sessions.engine.lines import LogLine

register = template.Library()
register.filter(signed)


@functools.lru_cache(maxsize=4096)
def _move_url(name: str, slug: str) -> str:
    return reverse(f"play:{name}", args=[slug])


@register.simple_block_tag(takes_context=True)
def move(context: template.Context, content: str, move_name: str, **options: Any) -> SafeString:
    """A `post` form for one of the campaign's moves."""
    return post(content, _move_url(move_name, context["campaign"].slug), **options)


@register.simple_tag
def log_entries(viewer: Viewer, entries: Iterable[LogLine], reading: bool = False) -> SafeString:
    values = {"campaign": CampaignValue.of(viewer.campaign), "is_gm": viewer.is_gm, "reading": reading}
    return mark_safe("".join(html_of(region("entry", "sessions/entry.html", entry=one, **values)) for one in entries))


@register.simple_tag
def bowl_dice(count: int, arrived: int, faces: str) -> SafeString:
    """A bowl's dice. The faces are only for the look; the last to arrive drop in."""
    shown = ((faces[at % len(faces)], " fresh" if at >= count - arrived else "") for at in range(count))
    return mark_safe("".join(f'<i class="die die-{int(face)}{fresh}"></i>' for face, fresh in shown))


@register.filter
def magnitude(number: float) -> float:
    return abs(number)


@register.filter
def percent(chance: Fraction | float) -> str:
    """Only what is certain reads 0 or 100."""
    rounded = int(chance * 100 + Fraction(1, 2))
    shown = "<\xa01" if rounded == 0 < chance else ">\xa099" if rounded == 100 and chance < 1 else rounded
    return _("%s%%") % shown


@register.filter
def characteristic_name(house: Any, key: str) -> str:
    return str(house.name_of(key))


@register.filter
def decimal(number: Fraction) -> str:
    return floatformat(float(number), 1)
