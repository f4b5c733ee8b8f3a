"""How a page of the log is laid out: combats folded into rounds, under their sessions, days and scenes."""

from dataclasses import dataclass, field
from datetime import date
from itertools import groupby

from django.utils import timezone

from campaigns.access import Viewer
from review import scenes
from sessions.engine.lines import LogLine
from sessions.models import Session
from sessions.moves.actions import Settled


@dataclass
class Block:
    """One entry, or a combat round with its powers and its damage."""

    session_id: int | None
    day: date
    entries: list[LogLine] = field(default_factory=list)
    roll: LogLine | None = None
    is_open: bool = False


def blocks_of(entries: list[LogLine], *, fold_rounds: bool, keep_open: int) -> list[Block]:
    blocks: list[Block] = []
    for entry in entries:
        last = blocks[-1] if blocks else None
        in_round = fold_rounds and entry.in_combat
        continues = last and (
            (in_round and last.entries[0].action_id == entry.action_id) or (last.roll and entry.facts.is_aftermath)
        )
        day = timezone.localdate(entry.time)
        if not (last and continues and last.day == day):
            blocks.append(last := Block(entry.session_id, day))
        last.entries.append(entry)
        last.is_open |= entry.sequence == keep_open or bool(entry.annotations)
        if in_round and isinstance(entry.facts, Settled):
            last.roll = entry
    return blocks


@dataclass(frozen=True)
class Placed:
    """A block, with what must be said above it."""

    block: Block
    # Its day, if that is not the last one shown.
    new_day: date | None
    # The title of its scene, if the entry that began it is not there to say so.
    continued: str


def by_session(viewer: Viewer, blocks: list[Block]) -> list[tuple[Session | None, list[Placed]]]:
    """A session is dated by its start. A scene's heading is above its entries, even when the newest come first."""
    ids = {block.session_id for block in blocks} - {None}
    sessions = Session.visible_to(viewer).select_related("mission").in_bulk(ids)
    headings = scenes.headings_of(viewer, [block.entries[0] for block in blocks])
    found = []
    for session, sitting in groupby(blocks, lambda block: sessions.get(block.session_id)):
        day, placed = timezone.localdate(session.opened_at) if session else None, []
        for heading, scene in groupby(sitting, lambda block: headings[block.entries[0].sequence]):
            for at, block in enumerate(sorted(scene, key=lambda block: not scenes.is_heading(block.entries[0]))):
                continued = "" if at or scenes.is_heading(block.entries[0]) else scenes.title_of(heading)
                placed.append(Placed(block, None if block.day == day else block.day, continued))
                day = block.day
        found.append((session, placed))
    return found
