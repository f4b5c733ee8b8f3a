"""Pictures are most of a campaign file's weight. They are left in the file, and read from it one at a time."""

import base64
import re
from typing import IO

from django.core.exceptions import ValidationError
from django.template.defaultfilters import filesizeformat
from django.utils.translation import gettext as _

from core import files

# In base 64. None of ours comes near it.
_LONGEST = 8 * files.MEGABYTE
# It cannot match inside a text, where JSON escapes the quotation marks.
_PICTURE = re.compile(rb'"jpeg": ?"([A-Za-z0-9+/=]{256,}+)"')
_PLACE = re.compile(r"@([0-9]+)")


class PicturesInFile:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._places: list[tuple[int, int]] = []

    def the_rest(self, limit: int | None) -> bytes:
        """The file's JSON, with a mark such as "@7" in place of each large picture."""
        kept, pending, offset = bytearray(), b"", 0
        for chunk in files.chunks(self._file):
            pending, done = pending + chunk, 0
            for found in _PICTURE.finditer(pending):
                kept += pending[done : found.start(1)] + b"@%d" % len(self._places)
                self._places.append((offset + found.start(1), found.end(1) - found.start(1)))
                done = found.end(1)
            # The end may be the start of a picture.
            end = max(done, len(pending) - _LONGEST)
            kept += pending[done:end]
            pending, offset = pending[end:], offset + end
            _check_size(len(kept), limit)
        _check_size(len(kept) + len(pending), limit)
        return bytes(kept + pending)

    def read(self, jpeg: str) -> bytes:
        """Given the value of a `jpeg` field in `the_rest`."""
        if mark := _PLACE.fullmatch(jpeg):
            start, length = self._places[int(mark[1])]
            self._file.seek(start)
            return base64.b64decode(self._file.read(length))
        return base64.b64decode(jpeg)


def _check_size(size: int, limit: int | None) -> None:
    if limit and size > limit:
        raise ValidationError(
            _("Without its pictures, this file is over %s. The command import_campaign has no limit.")
            % filesizeformat(limit)
        )
