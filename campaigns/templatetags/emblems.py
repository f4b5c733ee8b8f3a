import functools

from django import template
from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe

from campaigns.words import Family

register = template.Library()


@register.simple_tag
@functools.cache
def emblem(family: str) -> SafeString:
    """Inline, so that it takes the colour of its text on screen and needs no fetching on paper."""
    name = family if family in Family.values else "stranger"
    return mark_safe(render_to_string(f"campaigns/emblems/{name}.svg").strip())
