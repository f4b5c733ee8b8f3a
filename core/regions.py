"""A live page is a tree of named regions. Each is a template and the values that it shows, and nothing else.

So a region is rendered once for each value, whoever asks, and a listener is sent only those whose HTML has changed.
A parent holds a slot in place of each child, which `assemble` and the browser fill.
"""

import contextlib
import contextvars
import functools
import re
import sys
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from django.template.loader import render_to_string
from django.utils import timezone, translation
from django.utils.safestring import SafeString, mark_safe

MAIN = "main"
# For whoever asks. A table in play shows about 150, and keeps those in its own `Memo`.
REGIONS_KEPT = 2048

_SLOT = re.compile(rb"<!--slot ([\w-]+)-->")

# The HTML of each region of a page, by name. In UTF-8: as text, one curly apostrophe would double its size.
Rendered = Mapping[str, bytes]


@dataclass(slots=True)
class Region:
    name: str
    template: str
    values: Mapping[str, Any]


def region(name: str, template: str, /, **values: Any) -> Region:
    """A value is a child region, a list of children, or something immutable that compares by its content."""
    return Region(sys.intern(name), sys.intern(template), values)  # Every listener keeps these names.


def group(name: str, children: Iterable[Region | None]) -> Region:
    """Children that come and go, without their parent being sent again."""
    return region(name, "core/group.html", children=list(filter(None, children)))


@dataclass(slots=True)
class _Kept:
    html: bytes
    push: int


class Memo:
    """The regions of one topic's latest pushes. In one cache for all, many tables would push each other's out."""

    def __init__(self) -> None:
        self._kept: dict[tuple[Any, ...], _Kept] = {}
        self._push = 0

    @contextlib.contextmanager
    def in_use(self, *, is_for_all: bool) -> Iterator[None]:
        """On leaving, drops the regions that the last two pushes to all listeners did not use."""
        self._push += is_for_all
        token = _memo.set(self)
        try:
            yield
        finally:
            _memo.reset(token)
        for key in [key for key, kept in self._kept.items() if kept.push < self._push - 1]:
            del self._kept[key]

    def html(self, *key: Any) -> bytes:
        if (kept := self._kept.get(key)) is None:
            kept = self._kept[key] = _Kept(_render(*key), self._push)
        kept.push = self._push
        return kept.html


_memo = contextvars.ContextVar[Memo | None]("memo", default=None)


def render(*roots: Region) -> dict[str, bytes]:
    rendered: dict[str, bytes] = {}
    html = memo.html if (memo := _memo.get()) else _render
    reader = translation.get_language(), timezone.get_current_timezone_name()

    def slot(one: Region) -> str:
        values = list(one.values.values())
        for at, value in enumerate(values):
            if type(value) is Region:
                values[at] = SafeString(slot(value))
            elif type(value) is list:
                values[at] = SafeString("".join(map(slot, value)))
        rendered[one.name] = html(one.template, reader, *one.values, *values)
        return f"<!--slot {one.name}-->"

    for root in roots:
        slot(root)
    return rendered


def assemble(rendered: Rendered, name: str = MAIN) -> SafeString:
    def filled(name: str) -> bytes:
        return _SLOT.sub(lambda slot: filled(slot[1].decode()), rendered[name])

    return mark_safe(filled(name).decode())


def html_of(root: Region) -> SafeString:
    return assemble(render(root), root.name)


def patch(before: Rendered, after: Rendered) -> bytes:
    """What `live.js` needs to get from one to the other. Users' text is escaped, so it cannot forge these marks."""
    changed = (f"<!--region {name}-->".encode() + html for name, html in after.items() if before.get(name) != html)
    return b"".join([*changed, *(f"<!--gone {name}-->".encode() for name in before if name not in after)])


@functools.lru_cache(REGIONS_KEPT)
def _render(template: str, _reader: Hashable, *names_then_values: Any) -> bytes:
    """One flat key takes less memory than pairs."""
    half = len(names_then_values) // 2
    names, values = names_then_values[:half], names_then_values[half:]
    return render_to_string(template, dict(zip(names, values, strict=True))).strip().encode()
