"""One character's sheet."""

from campaigns.access import Viewer
from core.regions import MAIN, Region
from table.pages import roster
from table.pages.shared import gm_notes, part
from table.state import Table
from table.values import Sheet


def page(table: Table, viewer: Viewer, one: Sheet) -> Region:
    is_mine, gm_may_edit = viewer.controls(one), table.is_gm and one.is_alive
    values = {"is_gm": table.is_gm, "is_mine": is_mine, "is_usable": is_mine and one.is_alive}
    tracks = [
        part(table, f"{track.key}-boxes", "sheet/track.html", character=one.pk, track=track, is_gm=table.is_gm)
        for track in (one.tracks if one.is_alive else ())
    ]
    return part(
        table,
        MAIN,
        "sheet/page.html",
        character=one,
        death=table.death_of(one.pk),
        tracks=tracks,
        gear=part(
            table,
            "gear",
            "sheet/gear.html",
            character=one,
            squad=table.squad,
            seat_id=viewer.seat and viewer.seat.pk,
            **values,
        ),
        career="" if one.is_npc else _career(table, one),
        notes=gm_notes(table, one.token) if table.is_gm else "",
        add_item=part(table, "add-item", "drawers/add_item.html", carrier=one.pk) if gm_may_edit else "",
        fate=roster.fate(table, one) if gm_may_edit and not one.is_npc else "",
        **values,
    )


def _career(table: Table, one: Sheet) -> Region:
    latest = table.entries[0].sequence if table.entries else 0
    asker = part(table, "career-asker", "sheet/career.html#asker", character=one.pk, sequence=latest)
    return part(table, "career", "sheet/career.html#frame", character=one.pk, asker=asker)
