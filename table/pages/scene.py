"""The GM's scene, beside the dice: its text, the buttons that grow out of it, and the panels that they open."""

from collections.abc import Iterator
from dataclasses import dataclass

from characters.models import Status
from core.regions import Region, group, region
from core.templatetags.ui import as_id
from story.moves.naming import KINDS
from table import forecast
from table.choices import Choices
from table.pages import roster
from table.pages.shared import part
from table.scenario import DossierValue, LootValue, NameCue, PassageCue, Piece, PlanValue, RollCue, describing
from table.state import Table
from table.story_values import ClockValue
from table.values import Badge, Named

_KINDS = {ClockValue: "clock", PlanValue: "plan", Badge: "npc", DossierValue: "dossier", LootValue: "loot"}


@dataclass(frozen=True)
class Dice:
    """Where a prepared roll finds the form that it fills. With neither of these, there is none."""

    # On this page.
    is_ready: bool = False
    # On the page for a plain action during this fight.
    fight: int | None = None


def scene(table: Table, dice: Dice) -> Region | None:
    scenario = table.scenario
    if not (table.mission and scenario.scenes):
        return None
    panels = {one.name: one for piece in scenario.pieces if (one := _panel(table, piece))}
    return part(
        table,
        "scene",
        "scene/scene.html",
        mission=table.mission.pk,
        scenes=scenario.scenes,
        played=scenario.played,
        current=scenario.current,
        number=scenario.number,
        following=scenario.following,
        is_wiped_out=table.is_wiped_out,
        notes=notes(table) or "",
        # One region for each piece, so that a roll's new odds do not send the whole text again.
        text=group("scene-text", (_piece(table, f"cue{at}", one, dice) for at, one in enumerate(scenario.pieces))),
        panels=group("scene-panels", panels.values()),
    )


def _piece(table: Table, name: str, piece: Piece, dice: Dice) -> Region:
    match piece:
        case RollCue():
            return _roll(table, name, piece, dice)
        case PassageCue():
            return part(table, name, "scene/cues.html#passage", cue=piece, has_seats=bool(table.seats))
        case NameCue():
            kind = _KINDS[type(piece.thing)] if piece.thing else "unknown"
            fight = isinstance(piece.thing, PlanValue) and table.encounter and table.encounter.name
            told = piece.thing.seat_ids if isinstance(piece.thing, DossierValue) else ()
            values = {"fight": fight, "knowers": tuple(seat.name for seat in table.seats if seat.pk in told)}
            return part(table, name, f"scene/cues.html#{kind}", cue=piece, thing=piece.thing, **values)
    joiner = "\N{WORD JOINER}" if piece.startswith(tuple(".,;:!?)…")) else ""  # A full stop stays with its mark.
    return region(name, "table/scene/cues.html#words", html=piece, joiner=joiner)


def _roll(table: Table, name: str, cue: RollCue, dice: Dice) -> Region:
    roll = cue.roll
    threshold = roll.against(table.campaign.house, table.squad_size)
    chance = forecast.chance(table, Choices(characteristic=roll.characteristic, threshold=threshold))
    values = {"roll": roll, "description": describing(roll), "threshold": threshold, "outcomes": cue.outcomes[-3:]}
    return part(table, name, "scene/cues.html#roll", id=name, chance=chance, dice=dice, **values)


def _panel(table: Table, piece: Piece) -> Region | None:
    if isinstance(piece, PassageCue):
        return _about(table, f"passage-{as_id(piece.text)}", "passage", text=piece.text)
    if not isinstance(piece, NameCue):
        return None
    match thing := piece.thing:
        case None:
            scene = table.scenario.current
            return _about(table, f"name-{as_id(piece.name)}", "unknown", name=piece.name, scene=scene, kinds=(*KINDS,))
        case PlanValue():
            cast = tuple((npc.badge, number) for pk, number in thing.cast if (npc := table.sheet(pk)))
            mission = table.mission and table.mission.pk
            return _about(table, f"plan{thing.pk}", "plan", plan=thing, cast=cast, mission=mission)
        case Badge():
            sheet = table.sheet(thing.pk)
            file = roster.npc_file(table, sheet, "scene") if sheet and sheet.status != Status.DEAD else ""
            introduction = table.linked[piece.introduction] if piece.introduction else None
            return _about(table, f"npc{thing.pk}", "npc", npc=thing, file=file, introduction=introduction)
        case DossierValue():
            text, gm_notes = table.linked[thing.handout.written], table.linked[thing.gm_notes]
            return _about(table, f"dossier{thing.pk}", "dossier", dossier=thing, text=text, gm_notes=gm_notes)
        case LootValue():
            return _about(table, f"loot{thing.pk}", "loot", loot=thing, squad=tuple(one.badge for one in table.squad))
    return None  # A clock's panel comes with the clocks.


def _about(table: Table, subject: str, kind: str, /, **values: object) -> Region:
    seats = tuple(Named(seat.pk, seat.name) for seat in table.seats)
    return part(table, f"about-{subject}", f"scene/panels.html#{kind}", subject=subject, seats=seats, **values)


def notes(table: Table) -> Region | None:
    """The mission's. With no scenes they are all the scenario that there is, and lie open."""
    text = table.notes_on(f"mission-{table.mission.pk}") if table.mission else ""
    if not text:
        return None
    return part(table, "mission-notes", "scene/notes.html", notes=text, is_open=not table.scenario.scenes)


def clocks(table: Table) -> Region | None:
    faces = [part(table, f"clock{one.pk}", "scene/clocks.html#clock", clock=one) for one in table.clocks]
    return part(table, "clocks", "scene/clocks.html", clocks=faces) if faces else None


def notices(table: Table) -> Iterator[Region]:
    """What the players say without saying it aloud or, before the first roll, that there are none yet."""
    if table.offers and table.mission and not (table.seats or table.last_action):
        yield part(table, "hand-out", "scene/notices.html#hand_out")
    if table.has_lost_discord:
        yield part(table, "lost-discord", "scene/notices.html#lost_discord")
    if table.is_paused:
        yield part(table, "paused", "scene/notices.html#paused")
    for seat in table.seats:
        if said := tuple(one.text for one in table.whispers if one.seat_id == seat.pk and not one.from_gm):
            yield part(table, f"whisper{seat.pk}", "scene/notices.html#whisper", seat=seat, said=said)


def on_show(table: Table, *, may_allow_phones: bool) -> Iterator[Region]:
    """A line for each audience, with what it was given to look at last."""
    if table.screen_invitation:
        yield part(table, "invitation-on-show", "scene/notices.html#invitation", may_allow_phones=may_allow_phones)
    for one in table.shown:
        names = tuple(seat.name for seat in table.seats if seat.pk in one.seat_ids)
        yield part(table, f"on-show{one.sequence}", "scene/notices.html#on_show", shown=one, names=names)
