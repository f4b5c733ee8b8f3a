from typing import Any

from django import template

from campaigns import sections
from campaigns.access import SEAT_KEYS

register = template.Library()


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
