"""Edits to one character's sheet."""

from collections.abc import Mapping
from typing import Annotated, Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from campaigns.access import Viewer
from campaigns.words import Secondary
from characters import drawn
from characters.forms import NpcSheetForm, PlayerSheetForm, SheetValues
from characters.models import Character, Portrait, Status
from characters.rules import MAX_SCORE
from core.errors import Conflict, Unchanged
from sessions.engine.declaration import declare
from sessions.engine.facts import Facts, Who, never, unless_sheet_is_secret
from sessions.engine.fields import AlreadyRead, AsShown
from sessions.engine.move import Move, aspect
from sessions.engine.phrases import joined
from sessions.models import Entry
from sessions.moves.missions import MissionEnded, MissionStarted
from sessions.moves.open_action import Characteristic


def claim_name(move: Move, character: Character) -> None:
    """Two characters in play cannot share a name, and undo must not bring that about."""
    if not character.is_npc:
        move.touch(f"name:{character.name.casefold()}")


def check_names_after_undoing(move: Move, entry: Entry) -> None:
    """A namesake may have come out of the reserve since, which claims no name."""
    if any(written.startswith("name:") for written in entry.writes):
        for character in move.campaign.characters.filter(entries=entry):
            if character.has_namesake_in_play():
                raise ValidationError(_("Another %s is in play: rename one of them first.") % character.name)


class ScoreChange(Characteristic):
    before: int
    after: int


class SheetEdited(Facts, kind="edited", public=unless_sheet_is_secret):
    name: Who
    old_name: str
    fields: tuple[str, ...]
    scores: tuple[ScoreChange, ...]

    @property
    def sentence(self) -> str:
        if self.name.name == self.old_name:
            wording = _("The file on %(name)s is amended.")
        else:
            wording = _("The file on %(old_name)s is amended, and now reads %(name)s.")
        return joined(wording % vars(self), *(f"{one.label} {one.before} → {one.after}." for one in self.scores))


def _plays(viewer: Viewer, character: Character) -> bool:
    return viewer.controls(character)


@declare("edit-npc", has_own_page=True)
def edit_npc(
    move: Move, *, character: Character, values: Annotated[SheetValues, NpcSheetForm], seen: AsShown = None
) -> Entry:
    return edit(move, character=character, values=values, seen=seen)


@declare("edit-character", players=_plays, has_own_page=True)
def edit(
    move: Move, *, character: Character, values: Annotated[SheetValues, PlayerSheetForm], seen: AsShown = None
) -> Entry:
    """`seen` is what the form showed when it was opened: only what was changed since then is written."""
    character = move.fetch(character)
    character.check_alive()
    current = {column: getattr(character, column) for column in values}
    # The nine scores stand or fall together: a merge could break the 20 points.
    changes = Conflict.merge(current, seen, values, together=Secondary.values)
    if not changes:
        raise Unchanged
    if not move.viewer.is_gm:
        check_players_edit(character, changes)
    old_name = character.name
    was_full = character.full_tracks
    if "name" in changes:
        claim_name(move, character)
    move.change(character, **changes)
    if "name" in changes:
        claim_name(move, character)
    if changes.keys() & set(Secondary.values):
        move.touch(aspect(character, "scores"))
        move.change(character, **character.healths_after_new_maximum(was_full))
    if "carry_capacity" in changes:
        move.touch(aspect(character, "load"))
    scores = tuple(
        ScoreChange(
            characteristic=key,
            characteristic_name=move.campaign.house.custom_name(key),
            before=current[key],
            after=changes[key],
        )
        for key in Secondary.values
        if key in changes
    )
    return move.log(
        SheetEdited(name=Who.of(character), old_name=old_name, fields=tuple(sorted(changes)), scores=scores)
    )


def check_players_edit(character: Character, changes: Mapping[str, Any]) -> None:
    """Once a character has served, their player can only spend awarded points, and only in the Realms."""
    if not changes.keys() & {"family", *Secondary.values} or character.status == Status.RESERVE:
        return
    if not character.campaign.in_realms:
        raise ValidationError(_("During a mission, only the GM changes a family or a score."))
    has_served = character.entries.in_force().filter(kind__in=[MissionStarted.kind, MissionEnded.kind]).exists()
    # A score above a new house limit may come down to it, or no point could be spent again.
    limit = character.campaign.house.max_score or MAX_SCORE
    lowered = any(changes.get(key, score) < min(score, limit) for key, score in character.secondaries.items())
    if has_served and ("family" in changes or lowered):
        raise ValidationError(_("After a first mission, only the GM changes a family or lowers a score."))


class PortraitChanged(Facts, kind="portrait", public=unless_sheet_is_secret):
    name: Who

    @property
    def sentence(self) -> str:
        return _("The picture on the file of %(name)s is changed.") % vars(self)


@declare("portrait", players=_plays, has_own_page=True)
def set_portrait(move: Move, *, character: Character, jpeg: Annotated[bytes | None, AlreadyRead()] = None) -> Entry:
    character = move.fetch(character)
    move.change(character, portrait=Portrait.objects.create(campaign=move.campaign, jpeg=jpeg) if jpeg else None)
    return move.log(PortraitChanged(name=Who.of(character)))


class FaceRedrawn(Facts, kind="face_redrawn", public=never):
    """For the GM, who may undo it. A player may try twenty faces, which would bury the table's log."""

    name: Who

    @property
    def sentence(self) -> str:
        return _("%(name)s gets another face.") % vars(self)


@declare("redraw-face", players=_plays)
def redraw_face(move: Move, *, character: Character) -> Entry:
    character = move.fetch(character)
    character.check_alive()
    if character.emblem or not character.family:
        raise ValidationError(_("%s has an emblem rather than a face. Edit the file to change it.") % character.name)
    others = list(Character.visible_to(move.viewer))
    move.change(character, face=drawn.part("face", character.family, move.dice, others, str(character.face)))
    return move.log(FaceRedrawn(name=Who.of(character)))
