"""Characters to and from a spreadsheet."""

import re
from collections.abc import Collection, Iterator, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import translation
from django.utils.translation import gettext as _

from campaigns.access import Viewer
from campaigns.models import Campaign
from campaigns.words import CHARACTERISTICS, SECONDARIES, Family
from characters.forms import BuilderForm
from characters.models import Character
from characters.models.character import LIVING
from core import spreadsheets
from core.spreadsheets import Grid
from core.text import fold
from sessions.engine.declaration import execute
from sessions.engine.move import earlier_result

MAX_ROWS = 200
REQUIRED = ("name", "family", *SECONDARIES)
COLUMNS = ("name", "family", "player", *SECONDARIES, "griffes", "description")
# A spreadsheet holds new recruits, not their service. A test fails on a column that is in neither list.
LEFT_OUT = (
    *("id", "void", "campaign_id", "status", "seat_id", "portrait_id", "gm_notes"),
    *("rank", "awarded_points", "carry_capacity", "physical_health", "social_health", "uses_spent"),
    *("is_npc", "in_bestiary", "power_name", "effect", "amount", "reach", "power_text", "max_uses"),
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


class Imported(NamedTuple):
    characters: list[Character]
    ignored_columns: list[str]


def _key(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", fold(text)))


def _headers(campaign: Campaign | None) -> dict[str, str]:
    labels = {
        "name": _("Name"),
        "family": _("Family"),
        "player": _("Player"),
        "griffes": _("Griffes"),
        "description": _("Description"),
    }
    return {
        column: labels.get(column) or (campaign.house.name_of(column) if campaign else str(CHARACTERISTICS[column]))
        for column in COLUMNS
    }


def _vocabulary(campaign: Campaign) -> tuple[dict[str, str], dict[str, str]]:
    """Headers and families in every language. The campaign's own names come last, and so win."""
    columns = {header: column for column, headers in _OTHER_HEADERS.items() for header in headers}
    families: dict[str, str] = {}
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            columns |= {_key(header): column for column, header in _headers(None).items()}
            families |= {_key(str(family.label)) + plural: family.value for family in Family for plural in ("", "s")}
    return columns | {_key(name): column.value for column, name in campaign.house.secondary_names.items()}, families


def _find_table(
    grids: Sequence[Grid], known: dict[str, str], headers: dict[str, str]
) -> tuple[Grid, int, dict[str, int]]:
    """The reading, and the row in it, that has the most headers. Returns them with each column's position."""
    candidates = [(grid, at) for grid in grids for at in range(min(len(grid), 50))]
    grid, at = max(
        candidates,
        key=lambda one: len({known.get(_key(cell)) for cell in one[0][one[1]]} - {None}),
        default=([[""]], 0),
    )
    found = [(known[_key(cell)], position) for position, cell in enumerate(grid[at]) if _key(cell) in known]
    columns = [column for column, _position in found]
    if not found:
        raise ValidationError(
            _("No row of headers was found. It should have: %s.") % ", ".join(headers[column] for column in REQUIRED)
        )
    values = [{"row": at + 1, "column": headers[column]} for column in COLUMNS]
    faults = [
        _("Row %(row)s: the column “%(column)s” is missing.") % one
        for column, one in zip(COLUMNS, values, strict=True)
        if column in REQUIRED and column not in columns
    ]
    faults += [
        _("Row %(row)s: the column “%(column)s” is there twice.") % one
        for column, one in zip(COLUMNS, values, strict=True)
        if columns.count(column) > 1
    ]
    if faults:
        raise ValidationError(faults)
    return grid, at, dict(found)


def _number(cell: str) -> str:
    """`3,0` is 3 and `1 200` is 1200. `1,000` could be either, so it is left for the form to refuse."""
    if re.fullmatch(r"\d([.,]\d{1,9})?[eE]\+?0?\d", cell):  # A cell in scientific format.
        return re.sub(r"\.0*$", "", f"{Decimal(cell.replace(',', '.')):f}")
    digits = re.sub(r"(?<=\d)[\s'’](?=\d{3}\b)", "", cell)
    return (
        digits.replace(".", ",") if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", digits) else re.sub(r"[.,]0*$", "", digits)
    )


def _read(campaign: Campaign, content: bytes) -> tuple[list[dict[str, Any]], list[str]]:
    """Each row's sheet, and the headers of the columns left out."""
    (known, families), headers = _vocabulary(campaign), _headers(campaign)
    grid, header_row, positions = _find_table(spreadsheets.readings(content), known, headers)
    rows = list(_rows(grid, header_row, positions))
    if not 1 <= len(rows) <= MAX_ROWS:
        raise ValidationError(
            _("The file must hold from 1 to %(most)s characters, and has %(count)s.")
            % {"most": MAX_ROWS, "count": len(rows)}
        )
    taken = {
        name.casefold()
        for name in campaign.characters.filter(is_npc=False, status__in=LIVING).values_list("name", flat=True)
    }
    sheets, faults = [], []
    for number, cells in rows:
        numbers = {column: _number(cells.get(column, "")) for column in (*SECONDARIES, "griffes")}
        form = BuilderForm(campaign.house, cells | numbers | {"family": families.get(_key(cells["family"]), "")})
        if form.errors.get("name") is None and (name := form.cleaned_data["name"]):
            if name.casefold() in taken:
                form.add_error("name", _("A living character is already called %s.") % name)
            taken.add(name.casefold())
        for column, errors in form.errors.items():
            label = headers.get(column) or f"{headers[SECONDARIES[0]]} … {headers[SECONDARIES[-1]]}"
            shown = f" ({cells[column][:30]})" if cells.get(column) else ""
            faults += [
                _("Row %(row)s, column %(column)s: %(fault)s")
                % {"row": number, "column": label + shown, "fault": error}
                for error in errors
            ]
        sheets.append(form.cleaned_data)
    if faults:
        raise ValidationError(faults)
    return sheets, [cell for cell in grid[header_row] if cell.strip() and _key(cell) not in known]


def _rows(grid: Grid, header_row: int, positions: dict[str, int]) -> Iterator[tuple[int, dict[str, str]]]:
    for number, row in enumerate(grid[header_row + 1 :], start=header_row + 2):
        cells = {
            column: spreadsheets.unguard(row[at].strip()) if at < len(row) else "" for column, at in positions.items()
        }
        if any(cells.values()) and row != grid[header_row]:
            yield number, cells


def import_characters(
    viewer: Viewer, content: bytes, *, check_only: bool, key: str = "", spares: Collection[str] = ()
) -> Imported:
    """All or none."""
    if earlier_result(viewer.campaign, key):  # Reading it again would only find its names taken.
        return Imported([], [])
    sheets, ignored = _read(viewer.campaign, content)
    with transaction.atomic():
        opened, *_joined = execute(viewer, "import-characters", {"sheets": sheets, "spares": list(spares)}, key)
        characters = list(viewer.campaign.characters.filter(entries=opened))
        transaction.set_rollback(check_only)
    return Imported(characters, ignored)


def as_csv(campaign: Campaign, characters: Sequence[Character]) -> str:
    rows = [
        [one.get_family_display() if column == "family" else getattr(one, column) for column in COLUMNS]
        for one in characters
    ]
    return spreadsheets.BOM + "".join(map(spreadsheets.csv_line, [_headers(campaign).values(), *rows]))


def as_record(character: Character) -> dict[str, Any]:
    with translation.override("fr"):  # A family's name is the game's own, whatever the language.
        family = str(Family(character.family).label)
    figures = ("physique", "esprit", "social", "physical_health", "social_health", "carry_capacity", "griffes")
    record = {"name": character.name, "family": family, "secondaries": list(character.secondaries.values())}
    return record | {figure: getattr(character, figure) for figure in figures}
