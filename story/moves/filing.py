"""Making a draft of an outline, with all that comes with it."""

import contextlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated, Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from campaigns import batches
from campaigns.access import Viewer
from campaigns.house import HouseRules
from characters.models import Character, Item, Portrait, Status, portrait
from characters.models.power import power_columns
from core import files, pictures
from core.errors import Stale
from core.models import token_of
from core.text import fold
from sessions.engine.declaration import declare, execute
from sessions.engine.fields import AlreadyRead
from sessions.engine.move import Move
from sessions.models import Entry, Mission, Plan
from sessions.moves.combat import FREE
from sessions.moves.preparation import Drafted
from sessions.moves.recruits import open_file
from story import marks, outline
from story.links import Links
from story.mentions.editing import pin_among
from story.models import Clock, Dossier, Picture, Scene
from story.models.dossier import PICTURE_SIDE
from story.moves.drafting import id_of_mission_made_by
from story.outline import Outline

# Given the name of a picture in an outline, gives the content of its file.
PictureSource = Callable[[str], bytes]
# By their keys in an outline, the things that the campaign has already.
OnFile = Mapping[str, Character | Dossier]


@dataclass(frozen=True)
class Jpegs:
    """The ids of an outline's pictures, by name. They are stored before its move, and nothing shows them until then."""

    portraits: Mapping[str, int]
    pictures: Mapping[str, int]
    # The move calls it to keep them. A request sent again skips the move, so its copies are erased.
    keep: Callable[[], None]


def _no_picture(name: str) -> bytes:
    raise ValidationError(_("This file is missing."))


def file_outline(
    viewer: Viewer, written: Outline, source: PictureSource = _no_picture, key: str = "", on_file: OnFile | None = None
) -> Mission:
    """All or nothing."""
    with ready_to_file(viewer, written, source, on_file) as file_it:
        return file_it(key)


@contextlib.contextmanager
def ready_to_file(
    viewer: Viewer, written: Outline, source: PictureSource, on_file: OnFile | None = None
) -> Iterator[Callable[[str], Mission]]:
    """Stores the pictures one at a time, then yields the function that makes the move. Without it, they are erased."""

    def stored(names: list[str], convert: Callable[[bytes], Portrait | Picture]) -> dict[str, int]:
        ids = {}
        for name in dict.fromkeys(filter(None, names)):
            with files.about(name):
                row = convert(source(name))
            row.campaign = viewer.campaign
            with job.turn():
                row.save()
                job.hold(row)
            ids[name] = row.pk
        return ids

    def file_it(key: str) -> Mission:
        with job.turn():
            (entry,) = execute(viewer, "file-outline", {"written": written, "jpegs": jpegs, "on_file": on_file}, key)
        if mission := viewer.campaign.missions.filter(pk=id_of_mission_made_by(entry)).first():
            return mission
        raise Stale  # A request sent again, after its draft was thrown away.

    with batches.adding() as job:
        jpegs = Jpegs(
            stored([npc.portrait for npc in written.npcs], _as_portrait),
            stored([dossier.picture for dossier in written.dossiers], _as_picture),
            job.keep,
        )
        yield file_it


def _as_portrait(content: bytes) -> Portrait:
    is_ours = pictures.size_if_bare(content, portrait.SIDE) == (portrait.SIDE, portrait.SIDE)
    return Portrait(jpeg=content if is_ours else portrait.to_jpeg(content))


def _as_picture(content: bytes) -> Picture:
    """One of ours is kept as it is, or each trip would blur it a little more."""
    return Picture.of_jpeg(content) if pictures.size_if_bare(content, PICTURE_SIDE) else Picture.of_file(content)


@declare("file-outline", has_own_page=True)
def file(
    move: Move,
    *,
    written: Annotated[Outline, AlreadyRead()],
    jpegs: Annotated[Jpegs, AlreadyRead()],
    on_file: Annotated[OnFile | None, AlreadyRead()] = None,
) -> Entry:
    """Each thing is new, even if the campaign has a namesake, and players know of none, unless it is `on_file`."""
    mission = Mission(campaign=move.campaign, status=Mission.Status.DRAFT, number=0, squad_size=1, pot=0)
    mission.title, mission.objective, mission.briefing = written.title, written.objective, written.briefing
    mission.gm_notes = written.notes
    move.add(mission)
    jpegs.keep()
    # By the identity of each thing in the outline, since two may be alike in everything.
    rows: dict[int, Any] = {}
    old = {id(one): _brought_back(move, on_file[one.key]) for one in written.things if on_file and one.key in on_file}
    for npc in (one for one in written.npcs if id(one) not in old):
        with files.about(npc.name):
            rows[id(npc)] = open_file(move, _sheet(npc, jpegs))
            for item in npc.gear:
                rows[id(item)] = move.add(Item.from_gear(item.gear, campaign=move.campaign, carrier=rows[id(npc)]))
    for item in written.loot:
        rows[id(item)] = move.add(Item.from_gear(item.gear, campaign=move.campaign, is_hidden=True))
    for clock in written.clocks:
        rows[id(clock)] = move.add(
            Clock(mission=mission, name=clock.name, segments=clock.segments, is_public=clock.is_public)
        )
    for dossier in (one for one in written.dossiers if id(one) not in old):
        rows[id(dossier)] = move.add(_dossier(move, dossier, jpegs))
    pin_among(move.campaign, [mission, *rows.values()])
    rows |= old
    npcs = written.by_name(outline.Npc)
    for encounter in written.encounters:
        cast = [[rows[id(npcs[fold(one.npc)])].pk, one.number] for one in encounter.cast]
        rows[id(encounter)] = move.add(Plan(mission=mission, name=encounter.name, cast=cast, dice=encounter.dice))
    _add_scenes(move, mission, written, {name: token_of(rows[id(one)]) for name, one in written.by_name().items()})
    return move.log(Drafted(title=mission.title, dropped=False))


def _brought_back(move: Move, row: Character | Dossier) -> Character | Dossier:
    """House rule: an enemy who comes back has had time to heal."""
    row = move.fetch(row)
    if isinstance(row, Dossier):
        return row
    if row.status not in FREE:
        raise Stale(_("%s is not an NPC waiting in the wings.") % row.name)
    healths = {"physical_health": row.max_physical_health, "social_health": row.max_social_health}
    return move.change(row, status=Status.RESERVE, uses_spent=0, **healths)


def _sheet(npc: outline.Npc, jpegs: Jpegs) -> dict[str, Any]:
    sheet = npc.model_dump(
        mode="json",
        include={"name", "family", "emblem", "face", "griffes", "in_bestiary", "description"},
        exclude_none=True,
    )
    sheet |= npc.secondaries | power_columns(npc.power)
    sheet |= {"is_npc": True, "gm_notes": npc.notes, "power_name": npc.power.name if npc.power else ""}
    sheet["carry_capacity"] = max(npc.carry_capacity, sum(item.weight for item in npc.gear))
    return sheet | {"portrait_id": jpegs.portraits.get(npc.portrait)}


def _dossier(move: Move, written: outline.Dossier, jpegs: Jpegs) -> Dossier:
    dossier = Dossier(campaign=move.campaign, kind=written.kind.value, name=written.name, text=written.text)
    dossier.gm_notes, dossier.picture_id = written.notes, jpegs.pictures.get(written.picture)
    return dossier


def _add_scenes(move: Move, mission: Mission, written: Outline, tokens: Mapping[str, str]) -> None:
    """A name that the outline does not hold may be one of the campaign's things."""
    links, its_house = Links.read(move.campaign, mission), HouseRules(secondary_names=written.secondary_names)
    for position, one in enumerate(written.scenes, 1):
        scene = Scene(mission=mission, position=position, title=one.title.strip() or _("Scene %s") % position)
        scene.text = marks.for_house(one.text, its_house, move.campaign.house)
        meant = {**tokens, **{fold(name): tokens[fold(reference)] for name, reference in one.links.items()}}
        names = map(fold, marks.names_in(scene.text, move.campaign.house))
        scene.links = links.as_written(scene) | {name: meant[name] for name in names if name in meant}
        with files.about(scene.title):
            move.add(scene)
