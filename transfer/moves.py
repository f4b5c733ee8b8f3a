from collections.abc import Collection, Sequence
from typing import Annotated

from characters.forms import SheetValues
from sessions.engine.declaration import declare
from sessions.engine.fields import AlreadyRead
from sessions.engine.move import Move
from sessions.models import Entry
from sessions.moves import recruits, roster


@declare("import-characters", has_own_page=True)
def import_characters(
    move: Move,
    *,
    sheets: Annotated[Sequence[SheetValues], AlreadyRead()],
    spares: Annotated[Collection[str], AlreadyRead()] = (),
) -> Entry:
    """Into the squad until it is full. Those named in `spares` stay in the reserve, as all do during a mission."""
    characters = [recruits.open_file(move, sheet) for sheet in sheets]
    entry = recruits.log_files(move, characters)
    joining = [one for one in characters if move.campaign.in_realms and one.name not in spares]
    for character in joining[: max(0, roster.places_left(move))]:
        roster.join(move, character=character)
    return entry
