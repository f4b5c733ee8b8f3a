import json
import math
from typing import Any

from django import template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from campaigns.access import Viewer
from core import prose
from core.models import token_of
from sessions.engine.facts import Facts
from sessions.models import Entry
from story import mentions
from story.models import Dossier

register = template.Library()

RADIUS = 19


@register.simple_tag
def clock_face(now: int, segments: int) -> SafeString:
    """A pie of wedges, on pages and on paper. It takes the colour of the text around it."""

    def rim(segment: int) -> str:
        angle = math.tau * segment / segments
        return f"{RADIUS * math.sin(angle):.1f} {-RADIUS * math.cos(angle):.1f}"

    wedges = format_html_join(
        "",
        '<path d="M0 0L{}A{} {} 0 0 1 {}Z" fill="{}"/>',
        ((rim(at), RADIUS, RADIUS, rim(at + 1), "currentColor" if at < now else "none") for at in range(segments)),
    )
    return format_html(
        '<svg class="clock-face" viewBox="-20 -20 40 40" role="img" aria-label="{}" fill-opacity=".7" '
        'stroke="currentColor" stroke-width="1.5" stroke-linejoin="round">{}</svg>',
        _("%(now)s of %(segments)s") % {"now": now, "segments": segments},
        wedges,
    )


@register.inclusion_tag("sessions/gm_notes.html")
def gm_notes(viewer: Viewer, row: Any) -> dict[str, Any]:
    """The only way for a GM's notes to reach a page that is not live."""
    if not viewer.is_gm:
        return {}
    return {"subject": token_of(row), "notes": mentions.linked(viewer, row, "gm_notes"), "campaign": viewer.campaign}


@register.simple_tag
def linked(viewer: Viewer, row: Any, field: str) -> SafeString:
    """A text as Markdown, whose names lead to what that viewer knows of."""
    return prose.as_html(mentions.linked(viewer, row, field))


@register.simple_tag
def dossier_kinds() -> list[str]:
    return Dossier.Kind.values


@register.filter
def sentence(entry: Entry) -> str:
    """For GMs only."""
    return Facts.of(entry).sentence


@register.filter
def as_json(values: object) -> str:
    return json.dumps(values, ensure_ascii=False)


register.filter("token", token_of)
