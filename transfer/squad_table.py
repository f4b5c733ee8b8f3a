"""Finds the table of characters in a spreadsheet: its headers, its rows, and what is neither."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from django.conf import settings
from django.core.exceptions import ValidationError
from django.utils import translation
from django.utils.translation import gettext as _

from campaigns.house import HouseRules
from campaigns.words import SECONDARIES, Family
from characters import oddities
from core import spreadsheets
from core.spreadsheets import Grid
from core.text import fold

REQUIRED = ("name", "family", *SECONDARIES)
COLUMNS = (
    "name",
    "family",
    "player",
    *SECONDARIES,
    "griffes",
    "description",
    "awarded_points",
    *oddities.KINDS,
    "face",
)
_OTHER_HEADERS = {
    "name": ["personnage", "character", "nom du personnage", "character name"],
    "family": ["race", "espece", "species"],
    "player": ["joueuse", "joueur se", "joueur euse"],
    "griffes": ["griffe", "claws"],
    "knowledge": ["lore"],
    "cunning": ["guile"],
    "patter": ["bluff", "fast talk"],
}
_OTHER_FAMILIES = {"fairies": "fairy", "gnomide": "gnome", "gnomette": "gnome", "gnomesse": "gnome"}
# As in Gobelin, Gobelins, Gobeline, Gobelines, Gobelin(e) and Gobelin·e·s.
_ENDINGS = ("", "s", "e", "es", " e", " e s")
_SUMMARY = re.compile(r"(sous |sub|grand )?(total|totals|totaux|somme|sum|moyennes?|average|mean|minimum|maximum)\b")


class Row(NamedTuple):
    number: int
    cells: dict[str, str]
    # The `Family` that its cell names, or "".
    family: str

    @property
    def is_character(self) -> bool:
        """Even a faulty one, as opposed to a row of totals or a remark."""
        labels = [_key(self.cells[column]) for column in ("name", "family") if self.cells[column]]
        has_most_scores = sum(bool(self.cells[column]) for column in SECONDARIES) > len(SECONDARIES) / 2
        return bool(self.family) or (has_most_scores and not all(map(_SUMMARY.match, labels)))


class Table(NamedTuple):
    rows: list[Row]
    # A sentence for each column and each row that is not read.
    left_out: list[str]


def headers(house: HouseRules) -> dict[str, str]:
    labels = {
        "name": _("Name"),
        "family": _("Family"),
        "player": _("Player"),
        "griffes": _("Griffes"),
        "description": _("Description"),
        "awarded_points": _("Awarded points"),
        "quirk": _("Quirk"),
        "grudge": _("Grudge"),
        "keepsake": _("Worthless possession"),
        "face": _("Face number"),
    }
    return {column: labels.get(column) or house.name_of(column) for column in COLUMNS}


def find(house: HouseRules, content: bytes) -> Table:
    column_names, family_names = _column_names(house), _family_names()
    columns = {_key(name): column for name, column in column_names.items()}
    families = {_key(name) + ending: family for name, family in family_names.items() for ending in _ENDINGS}

    grid, top = _header_row(spreadsheets.readings(content), columns)
    titles = [cell.strip() for cell in grid[top]]
    _check_accents([title for title in titles if _key(title) not in columns], column_names)
    positions = _positions(titles, top + 1, columns, headers(house))
    rows = list(_rows(grid, top, positions, families))
    _check_accents({row.cells["family"] for row in rows if not row.family}, family_names)

    left_out = [
        _("The column “%s” is left out.") % title
        for at, title in enumerate(titles)
        if title and at not in positions.values()
    ]
    left_out += [
        _("Row %(row)s (%(text)s) is left out: it is not a character.")
        % {"row": row.number, "text": next(filter(None, map(str.strip, grid[row.number - 1])))[:40]}
        for row in rows
        if not row.is_character
    ]
    # With no character at all, the faults of each row say more than an empty table would.
    return Table([row for row in rows if row.is_character] or rows, left_out)


def _key(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", fold(text)))


def _column_names(house: HouseRules) -> dict[str, str]:
    """In every language. The campaign's own names come last, and so win."""
    names = {name: column for column, others in _OTHER_HEADERS.items() for name in others}
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            names |= {name.casefold(): column for column, name in headers(HouseRules()).items()}
    own = {name.casefold(): column.value for column, name in house.secondary_names.items()}
    return {name: column for name, column in names.items() if name not in own} | own


def _family_names() -> dict[str, str]:
    names = dict(_OTHER_FAMILIES)
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            names |= {str(family.label): family.value for family in Family}
    return names


def _header_row(grids: Sequence[Grid], columns: Mapping[str, str]) -> tuple[Grid, int]:
    """The reading, and the row in it, that has the most headers."""
    return max(
        ((grid, at) for grid in grids for at in range(min(len(grid), 50))),
        key=lambda one: len({columns.get(_key(cell)) for cell in one[0][one[1]]} - {None}),
        default=([[""]], 0),
    )


def _check_accents(unknown: Iterable[str], names: Collection[str]) -> None:
    """Excel's “CSV (Macintosh)” and “CSV (MS-DOS)” turn the accent of a word that we know into another character."""
    accented = [name for name in names if not name.isascii() and fold(name).isascii()]
    patterns = [re.sub(r"[^ -~]+", "[^ -~]+", re.escape(name)) for name in accented]
    for cell in unknown:
        if any(re.fullmatch(pattern, cell, re.IGNORECASE) for pattern in patterns):
            raise ValidationError(
                _("The accents of this file cannot be read, as in “%s”. Save it again as “CSV UTF-8”.") % cell
            )


def _positions(titles: list[str], row: int, columns: Mapping[str, str], labels: Mapping[str, str]) -> dict[str, int]:
    named = [columns.get(_key(title)) for title in titles]
    found = {column: [at for at, one in enumerate(named) if one == column] for column in COLUMNS}
    # Beside “Character”, a plain “Name” is the player's.
    found["name"] = [at for at in found["name"] if _key(titles[at]) in _OTHER_HEADERS["name"]] or found["name"]
    if not any(found.values()):
        raise ValidationError(
            _("No row of headers was found. It should have: %s.") % ", ".join(labels[column] for column in REQUIRED)
        )
    faults = [
        _("Row %(row)s: the column “%(column)s” is missing.") % {"row": row, "column": labels[column]}
        for column in REQUIRED
        if not found[column]
    ]
    faults += [
        _("Row %(row)s: the column “%(column)s” is there twice (%(headers)s). Rename or remove one.")
        % {"row": row, "column": labels[column], "headers": ", ".join(titles[at] for at in places)}
        for column, places in found.items()
        if len(places) > 1
    ]
    if faults:
        raise ValidationError(faults)
    return {column: places[0] for column, places in found.items() if places}


def _rows(grid: Grid, top: int, positions: Mapping[str, int], families: Mapping[str, str]) -> Iterator[Row]:
    for number, row in enumerate(grid[top + 1 :], start=top + 2):
        cells = {
            column: spreadsheets.unguard(row[at].strip()) if at < len(row) else "" for column, at in positions.items()
        }
        if any(cells.values()) and row != grid[top]:
            yield Row(number, cells, families.get(_key(cells["family"]), ""))
