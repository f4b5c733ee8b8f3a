import functools
import hashlib
import html
import json
from collections.abc import Iterable, Mapping
from typing import Any

from django import template
from django.conf import settings
from django.templatetags.static import static
from django.utils.crypto import salted_hmac
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from core import network, prose, quoting
from core.keys import KEYS_MARK, draft_key

register = template.Library()

_FORM_ATTRIBUTES = {"id": "id", "css": "class", "confirm": "hx-confirm", "mode": "data-mode", "encoding": "enctype"}

register.simple_tag(network.qr_code)
register.filter(draft_key)
# A page names thirty files, and Django would work out each address every time.
register.simple_tag(functools.cache(static))


@register.simple_tag
def release() -> str:
    return str(settings.RELEASE)


@register.simple_tag
def author(request: Any) -> str:
    """Whose drafts this page keeps and restores: a seat's, an account's, or those of a visitor with neither."""
    viewer = getattr(request, "viewer", None)
    seat = viewer.seat if viewer and not viewer.is_preview else None
    who = f"seat {seat.pk}" if seat else f"account {getattr(getattr(request, 'user', None), 'pk', None)}"
    # Salted, because another installation at the same address has the same ids.
    return salted_hmac("drafts", who, algorithm="sha256").hexdigest()[:16]


@register.filter
def as_id(name: str) -> str:
    """An id for something that has only a name. Its position in a list would pass to another when the list changes."""
    return hashlib.sha256(name.encode()).hexdigest()[:12]


@register.filter
def markdown(text: str | prose.Linked) -> SafeString:
    return prose.as_html(text)


@register.filter
def excerpt(text: str | prose.Linked) -> str:
    """The first words of a Markdown text."""
    return quoting.shortened(prose.as_line(prose.without_marks(str(text))[:500]), 110)


@register.simple_tag
def form_keys() -> SafeString:
    """For a form that the browser posts by itself: its CSRF token and its request key."""
    return mark_safe(KEYS_MARK)


@register.simple_tag
def seen(**values: Any) -> str:
    """The value of a form's `Seen` field."""
    return json.dumps(values, ensure_ascii=False)


@register.simple_block_tag
def post(content: str, url: str, **options: Any) -> SafeString:
    """A form that htmx posts. Options are hidden fields, except for those of `_FORM_ATTRIBUTES`.

    `mode` tells the script how it behaves: "stay" leaves its drawer open, "repeat" also counts rapid taps, and
    "next" is for a button that moves on to another subject, as Undo does, yet remains the same button. "long" waits
    for its answer with no time limit.
    """
    attributes = [(_FORM_ATTRIBUTES[key], value) for key, value in options.items() if key in _FORM_ATTRIBUTES and value]
    hidden = [(key, value) for key, value in options.items() if key not in _FORM_ATTRIBUTES and value is not None]
    # Not format_html: a table has a hundred of these, and it is several times slower.
    return mark_safe(
        f'<form method="post" action="{html.escape(url)}" hx-post="{html.escape(url)}" autocomplete="off"'
        + "".join(f' {name}="{html.escape(str(value))}"' for name, value in attributes)
        + ">"
        + "".join(f'<input type="hidden" name="{name}" value="{html.escape(str(value))}">' for name, value in hidden)
        + f"{KEYS_MARK}{content}</form>"
    )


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
def lookup(values: Mapping[Any, Any], key: Any) -> Any:
    return values[key]


@register.filter
def count_to(number: int) -> range:
    return range(1, number + 1)


@register.filter
def die(face: int) -> SafeString:
    return mark_safe(f'<span class="die die-{face:d}">{face or "?"} </span>')


@register.filter
def dice(faces: Iterable[int]) -> SafeString:
    return format_html_join("", "{}", ((die(face),) for face in faces))
