from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

register = template.Library()


@register.simple_block_tag
def drawer(content: str, name: str, title: str, number: int | str = "") -> SafeString:
    """A panel that `<button popovertarget="NAME{number}">` opens over the page."""
    return format_html(
        '<div class="drawer" id="{id}" popover role="dialog" aria-labelledby="{id}-title">'
        '<div class="drawer-head"><h2 id="{id}-title">{title}</h2>'
        '<button type="button" class="icon" popovertarget="{id}" popovertargetaction="hide" '
        'aria-label="{close}">×</button></div>{content}</div>',
        id=f"{name}{number}",
        title=title,
        close=_("Close"),
        content=content,
    )


@register.filter
def count_to(number: int) -> range:
    return range(1, number + 1)
