"""Reading a JSON object whose lists are too long for memory."""

import io
import json
from collections.abc import Callable, Iterator
from itertools import islice, takewhile
from typing import IO, Any

import ijson
from django.core.exceptions import ValidationError
from django.template.defaultfilters import filesizeformat
from django.utils.translation import gettext as _

from core import files
from core.shelf import Shelf

# Of one item, in characters. The longest of ours is a picture in base 64, at well under half of it.
LONGEST = 16 * files.MEGABYTE
CHUNK = files.MEGABYTE // 4
MAX_FIELDS = 100

_DEPTH = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}


def read(file: IO[bytes], shelf: Shelf, on_read: Callable[[], object] = lambda: None) -> dict[str, Any] | None:
    """The object, with its lists on the shelf. None if it cannot be one of our documents."""
    file.seek(0)
    for encoding in (json.detect_encoding(file.read(4)), "cp1252"):
        file.seek(0)
        text = io.TextIOWrapper(file, encoding)
        try:
            return _Reader(text, on_read).document(shelf)
        except UnicodeDecodeError:
            continue
        except RecursionError:
            return None
        finally:
            text.detach()
    raise files.not_text()


class _Reader:
    def __init__(self, text: IO[str], on_read: Callable[[], object]) -> None:
        self._events = self._parse(text, on_read)
        # Characters read since the last whole item.
        self._pending = 0

    def document(self, shelf: Shelf) -> dict[str, Any] | None:
        if next(self._events)[0] != "start_map":
            return None
        found: dict[str, Any] = {}
        for _key, name in islice(self._until("end_map"), MAX_FIELDS):
            first = next(self._events)
            if first[0] == "start_array":
                found[name] = shelf.list()
                for start in self._until("end_array"):
                    found[name].append(self._value(*start))
            else:
                found[name] = self._value(*first)
        return None if next(self._events, None) else found

    def _until(self, end: str) -> Iterator[tuple[str, Any]]:
        return takewhile(lambda event: event[0] != end, self._events)

    def _value(self, kind: str, value: Any) -> Any:
        builder, depth = ijson.ObjectBuilder(), 0
        builder.event(kind, value)
        while depth := depth + _DEPTH.get(kind, 0):
            kind, value = next(self._events)
            builder.event(kind, value)
        self._pending = 0
        return builder.value

    def _parse(self, text: IO[str], on_read: Callable[[], object]) -> Iterator[tuple[str, Any]]:
        """A line at a time, since ijson does not say where a fault is."""
        events = ijson.sendable_list()
        parser, line, untold = ijson.basic_parse_coro(events, use_float=True), 1, 0
        try:
            while piece := text.readline(CHUNK):
                self._pending, untold = self._pending + len(piece), untold + len(piece)
                if "\0" in piece:
                    raise files.not_text()
                if self._pending > LONGEST:
                    where = {"line": line, "size": filesizeformat(LONGEST)}
                    raise ValidationError(_("At line %(line)s, one value is over %(size)s.") % where)
                parser.send(piece.encode())
                if any(type(value) is str and "\0" in value for _kind, value in events):
                    raise files.not_a_character()
                yield from events
                events.clear()
                line += piece.endswith("\n")
                if untold >= CHUNK:
                    untold = 0
                    on_read()
            parser.close()
        except ijson.JSONError as error:
            raise ValidationError(_("The file is cut short or is not JSON: it breaks at line %s.") % line) from error
        yield from events
