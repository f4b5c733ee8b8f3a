"""Putting together two edits of one text, so that an autosave never has to refuse or to lose either."""

import re
from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

_CLASH = re.compile(r"^!!! ", re.MULTILINE)


class _Change(NamedTuple):
    start: int
    end: int
    lines: list[str]
    is_mine: bool


def started_from(seen: Mapping[str, Any] | None, field: str, current: str) -> str:
    """An edit that does not say what it started from simply wins."""
    value = (seen or {}).get(field)
    return value if isinstance(value, str) else current


def merge_line(base: str, theirs: str, mine: str, limit: int) -> str:
    """A title or a name. Two new ones stand side by side."""
    if mine == base or (theirs != base and mine in theirs.split(" / ")):
        return theirs
    return mine if theirs in (base, mine) else f"{theirs} / {mine}"[:limit]


def merge_text(base: str, theirs: str, mine: str) -> str:
    """Line by line. Where both changed the same lines, both versions stay, between marks that say so.

    Sending an edit again changes nothing more, since its first answer may have been lost.
    """
    if mine in (base, theirs):
        return theirs
    if theirs == base:
        return mine
    lines, merged, done = base.splitlines(), [], 0
    changes = sorted([*_changes(lines, theirs, is_mine=False), *_changes(lines, mine, is_mine=True)])
    for group in _overlapping(changes):
        start, end = group[0].start, max(change.end for change in group)
        versions = [
            _applied(lines, start, end, [change for change in group if change.is_mine == side])
            for side in (False, True)
        ]
        merged += [*lines[done:start], *_chosen(lines[start:end], *versions)]
        done = end
    return "\n".join([*merged, *lines[done:]])


def has_clash(text: str) -> bool:
    return len(_CLASH.findall(text)) > 1


def _changes(base: list[str], text: str, *, is_mine: bool) -> Iterator[_Change]:
    lines = text.splitlines()
    for tag, start, end, new_start, new_end in SequenceMatcher(None, base, lines).get_opcodes():
        if tag == "replace" and end - start == new_end - new_start:
            pairs = zip(range(start, end), lines[new_start:new_end], strict=True)
            yield from (_Change(at, at + 1, [line], is_mine) for at, line in pairs if line != base[at])
        elif tag != "equal":
            yield _Change(start, end, lines[new_start:new_end], is_mine)


def _overlapping(changes: list[_Change]) -> list[list[_Change]]:
    groups: list[list[_Change]] = []
    for change in changes:
        if groups and any(change.start < other.end or change[:2] == other[:2] for other in groups[-1]):
            groups[-1].append(change)
        else:
            groups.append([change])
    return groups


def _applied(base: list[str], start: int, end: int, changes: list[_Change]) -> list[str]:
    lines = []
    for change in changes:
        lines += [*base[start : change.start], *change.lines]
        start = change.end
    return [*lines, *base[start:end]]


def _chosen(base: list[str], theirs: list[str], mine: list[str]) -> list[str]:
    if mine in (base, theirs):
        return theirs
    if theirs == base:
        return mine
    if set(mine) <= set(theirs):
        return theirs
    if set(theirs) <= set(mine):
        return mine
    if not base:  # Both added lines at one place.
        return [*theirs, *mine]
    opening = _("Two versions were written at once. Keep what you want, then delete these three marks.")
    return [f"!!! {opening}", *theirs, f"!!! {_('The other version:')}", *mine, f"!!! {_('End of the two versions.')}"]
