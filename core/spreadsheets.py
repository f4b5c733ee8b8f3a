"""Reads CSV, XLSX and ODS as rows of text, and writes CSV that spreadsheets open safely."""

import csv
import importlib.util
import io
import json
import subprocess
import sys
import zipfile
from collections.abc import Iterable

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from core import files

MAX_SIZE = files.MEGABYTE
MAX_UNPACKED = 20 * files.MEGABYTE
BOM = "\ufeff"  # Without it, Excel reads UTF-8 as Windows-1252.
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")

Grid = list[list[str]]


def readings(content: bytes) -> list[Grid]:
    """Each sheet of a workbook, or a text file cut at each usual separator. The caller knows which makes sense."""
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return _sheets(content)
    text, grids = files.decode(content).rstrip("\x1a"), []
    for separator in ";,\t|":
        try:
            grids.append(list(csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)))
        except csv.Error:
            continue
    return grids


def _sheets(content: bytes) -> list[Grid]:
    damaged = ValidationError(_("This workbook is damaged, protected or too large to read. Save it as CSV."))
    try:
        if (
            content.startswith(b"PK")
            and sum(one.file_size for one in zipfile.ZipFile(io.BytesIO(content)).infolist()) > MAX_UNPACKED
        ):
            raise ValidationError(_("This workbook unpacks to more than %s MB.") % (MAX_UNPACKED // files.MEGABYTE))
        # Apart, because one cell in a far corner makes the reader allocate the whole rectangle.
        command = [sys.executable, "-P", _reader_file()]
        output = subprocess.run(command, input=content, capture_output=True, timeout=10, check=True).stdout
    except (zipfile.BadZipFile, NotImplementedError, ValueError, subprocess.SubprocessError) as error:
        raise damaged from error
    return list(json.loads(output))


def _reader_file() -> str:
    """Not imported, to spare the server's memory. Not named either: the zip for Windows holds it compiled."""
    spec = importlib.util.find_spec("core.workbook_reader")
    assert spec
    assert spec.origin
    return spec.origin


def unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and cell[1:].startswith(_FORMULA_STARTS) else cell


def csv_line(cells: Iterable[object]) -> str:
    """With semicolons, as French Excel expects. Text that would run as a formula gets an apostrophe."""
    line = io.StringIO()
    guarded = (
        f"'{cell}" if isinstance(cell, str) and cell.lstrip(" ").startswith(_FORMULA_STARTS) else cell for cell in cells
    )
    # Quoted, or a program that also splits at commas would find a formula in the middle of a text.
    csv.writer(line, delimiter=";", quoting=csv.QUOTE_NONNUMERIC).writerow(guarded)
    return line.getvalue()
