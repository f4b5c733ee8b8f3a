import functools
from typing import Any

from django import template
from django.templatetags.static import static
from django.utils.html import format_html
from django.utils.safestring import SafeString

from campaigns import sections
from campaigns.access import SEAT_KEYS

register = template.Library()


@register.simple_tag
@functools.cache
def icon(name: str) -> SafeString:
    """A symbol of `navigation.svg`."""
    return format_html(
        '<svg class="symbol" aria-hidden="true"><use href="{}#{}" /></svg>', static("navigation.svg"), name
    )


@register.inclusion_tag("campaigns/navigation.html")
def navigation(request: Any, viewer: Any) -> dict[str, Any]:
    """The bar at the top of every page. Outside a campaign, it has only the brand."""
    if not viewer:
        return {}
    here = getattr(getattr(request, "resolver_match", None), "view_name", "")
    links = [
        (section, "page" if section.route == here else "true" if section.holds(here) else "")
        for section in sections.of(viewer)
    ]
    return {"campaign": viewer.campaign, "is_gm": viewer.is_gm, "here": here, "links": links}


@register.simple_tag
def may_be_called(request: Any, viewer: Any) -> bool:
    """Whether this is a player's page: one of their campaign's, or any other while they have a seat."""
    if viewer:
        return bool(viewer.seat and not viewer.is_preview)
    return bool(getattr(request, "session", {}).get(SEAT_KEYS))
