"""The files in a zip or in a folder, read by name and within limits. Nothing is ever unpacked to disk."""

import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Mapping
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, Self

from django.core.exceptions import ValidationError
from django.template.defaultfilters import filesizeformat
from django.utils.translation import gettext as _

from core import files

MAX_PARTS = 2000
ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")
_LISTED_FILE = b"PK\x01\x02"
# The other methods cannot be stopped part of the way through a bomb.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError, OverflowError)


class Parts:
    def __init__(self, openers: Mapping[str, Callable[[], IO[bytes]]]) -> None:
        self._openers = {_usual(name): opener for name, opener in openers.items()}

    @classmethod
    def of_folder(cls, folder: Path) -> Self:
        """A link that leads out of the folder is not followed."""
        folder = folder.resolve()
        paths = list(islice(folder.rglob("*"), MAX_PARTS + 1))
        _check_count(len(paths))
        inside = [path for path in paths if path.is_file() and path.resolve().is_relative_to(folder)]
        return cls({path.relative_to(folder).as_posix(): partial(_open, path) for path in inside})

    @classmethod
    def of_zip(cls, file: IO[bytes]) -> Self:
        # `ZipFile` would first load the list of files, however long.
        _check_count(sum(chunk.count(_LISTED_FILE) for chunk in files.chunks(file)))
        try:
            archive = zipfile.ZipFile(file)
        except _ZIP_ERRORS as error:
            raise ValidationError(_("This zip is damaged or cut short.")) from error
        members = archive.infolist()
        if any(member.flag_bits & 1 or member.compress_type not in _METHODS for member in members):
            raise ValidationError(_("This zip has a password or an unusual compression. Make an ordinary one."))
        if sum(member.file_size for member in members) > files.MAX_WITH_PICTURES:
            raise ValidationError(
                _("Unpacked, this zip is over the limit of %s.") % filesizeformat(files.MAX_WITH_PICTURES)
            )
        return cls({member.filename: partial(archive.open, member) for member in members})

    @property
    def names(self) -> list[str]:
        return list(self._openers)

    def read(self, name: str, limit: int) -> bytes:
        if (opener := self._openers.get(_usual(name))) is None:
            raise ValidationError(_("This file is missing."))
        try:
            with opener() as part:
                content = part.read(limit + 1)
        except _ZIP_ERRORS as error:
            raise ValidationError(_("This file is damaged, or cannot be read.")) from error
        if content:
            files.check_size(len(content), limit)
        return content


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def _usual(name: str) -> str:
    """Windows may write backslashes, and macOS writes accents apart from their letters."""
    return unicodedata.normalize("NFC", name).replace("\\", "/").removeprefix("./")


def _check_count(count: int) -> None:
    if count > MAX_PARTS:
        raise ValidationError(_("There are more than %s files in it.") % MAX_PARTS)
