"""Characters to and from a spreadsheet."""

import re
from collections.abc import Collection, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from django.db import transaction
from django.forms import IntegerField
from django.utils import translation
from django.utils.translation import gettext as _

from campaigns.access import Viewer
from campaigns.models import Campaign
from campaigns.words import SECONDARIES, Family
from characters import faces, oddities
from characters.forms import BuilderForm
from characters.models import Character, Status
from characters.models.character import LIVING, MAX_AWARDED_POINTS
from core import spreadsheets
from sessions.engine.declaration import execute
from sessions.engine.move import earlier_result
from sessions.models.mission import MAX_SQUAD_SIZE
from transfer import squad_table

MAX_ROWS = 200
# A spreadsheet holds a build, not a career. A test fails on a column that is not accounted for.
LEFT_OUT = (
    *("id", "void", "campaign_id", "status", "seat_id", "portrait_id", "gm_notes"),
    *("rank", "carry_capacity", "physical_health", "social_health", "uses_spent"),
    *("emblem", "is_offered"),
    *("is_npc", "in_bestiary", "power_name", "effect", "amount", "reach", "power_text", "max_uses"),
)


class Imported(NamedTuple):
    characters: list[Character]
    # A sentence for each column and each row that was not read, and one for those who found the squad full.
    left_out: list[str]


class RowForm(BuilderForm):
    awarded_points = IntegerField(min_value=0, max_value=MAX_AWARDED_POINTS, required=False)  # type: ignore[assignment]

    def clean_awarded_points(self) -> int:
        return self.cleaned_data["awarded_points"] or 0

    def build_faults(self) -> list[str]:
        return self.build.faults(self.cleaned_data.get("awarded_points", 0))


def _number(cell: str) -> str:
    """`3,0` is 3 and `1 200` is 1200. `1,000` could be either, so it is left for the form to refuse."""
    if re.fullmatch(r"\d([.,]\d{1,9})?[eE]\+?0?\d", cell):  # A cell in scientific format.
        return re.sub(r"\.0*$", "", f"{Decimal(cell.replace(',', '.')):f}")
    digits = re.sub(r"(?<=\d)[\s'’](?=\d{3}\b)", "", cell)
    return (
        digits.replace(".", ",") if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", digits) else re.sub(r"[.,]0*$", "", digits)
    )


def _read(campaign: Campaign, content: bytes) -> tuple[list[dict[str, Any]], list[str]]:
    """Each row's sheet, and what is left out."""
    (rows, left_out), headers = squad_table.find(campaign.house, content), squad_table.headers(campaign.house)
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
    for number, cells, family in rows:
        numbers = {
            column: _number(cells.get(column, "")) for column in (*SECONDARIES, "griffes", "awarded_points", "face")
        }
        form = RowForm(campaign.house, cells | numbers | {"family": family})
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
    return sheets, left_out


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
    waiting = [one for one in characters if one.status == Status.RESERVE and one.name not in spares]
    if waiting and viewer.campaign.in_realms:
        about = {"most": MAX_SQUAD_SIZE, "name": waiting[0].name}
        ignored.append(_("The squad holds %(most)s at most: from %(name)s on, they wait in the reserve.") % about)
    return Imported(characters, ignored)


def as_csv(campaign: Campaign, characters: Sequence[Character]) -> str:
    headers = squad_table.headers(campaign.house)
    for column in ("awarded_points", *oddities.KINDS):
        if not any(getattr(one, column) for one in characters):
            del headers[column]
    if all(one.face == faces.of_name(one.name) for one in characters):  # An import gives them these anyway.
        del headers["face"]
    rows = [
        [one.get_family_display() if column == "family" else getattr(one, column) for column in headers]
        for one in characters
    ]
    return spreadsheets.BOM + "".join(map(spreadsheets.csv_line, [headers.values(), *rows]))


def as_record(character: Character) -> dict[str, Any]:
    with translation.override("fr"):  # A family's name is the game's own, whatever the language.
        family = str(Family(character.family).label)
    figures = ("physique", "esprit", "social", "physical_health", "social_health", "carry_capacity", "griffes")
    record = {"name": character.name, "family": family, "secondaries": list(character.secondaries.values())}
    return record | {figure: getattr(character, figure) for figure in figures}
