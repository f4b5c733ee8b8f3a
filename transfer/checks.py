"""The models' rules, asked of a campaign that arrives whole."""

from typing import Any

from django.core.exceptions import ValidationError
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from campaigns.access import Role, Viewer
from campaigns.house import HouseRules
from campaigns.models import Campaign
from characters.models import Character, Item, Status
from characters.models.portrait import to_jpeg
from core import pictures, regions
from sessions.engine import lines
from sessions.models import Action, Death, Entry, Mission, Plan
from sessions.rules.action import UNROLLED
from sessions.rules.pool import MAX_DICE
from story.models import Clock, Picture, Scene, Showing
from story.models.dossier import PICTURE_SIDE
from story.moves.scenes import SceneEntered
from table import reader
from table.pages import gm
from table.secrets import seen_by
from transfer.campaign_schema import RECORDS, PictureRecord, PortraitRecord, columns

# The models with rules on other rows.
RELATED = (Scene, Showing, Action, Character, Item)


def check_fields(row: Any) -> None:
    """Not its relations, whose ids were found when they were renumbered. Of an entry, only the kind."""
    is_entry = isinstance(row, Entry)
    skipped = [one.name for one in row._meta.fields if one.is_relation or (is_entry and one.name != "kind")]
    row.clean_fields(exclude=skipped)


def check_row(row: Any) -> None:
    """One of the `RELATED`, once all are stored."""
    if isinstance(row, Scene):
        _check_scene(row)
    elif isinstance(row, Showing):
        _check_showing(row)
    elif isinstance(row, Action):
        _check_action(row)
    elif isinstance(row, Character | Item) and not row.void:
        row.check_stored()


def check_picture(record: PictureRecord | PortraitRecord, jpeg: bytes) -> None:
    if isinstance(record, PortraitRecord):
        to_jpeg(jpeg)
        return
    if not pictures.size_if_bare(jpeg, PICTURE_SIDE):
        raise ValidationError(_("This is not a whole JPEG such as the app stores."))
    real = Picture.of_jpeg(jpeg)
    if (real.digest, real.width, real.height) != (record.digest, record.width, record.height):
        raise ValidationError(_("The picture does not match its digest or its size."))


def _check_scene(scene: Scene) -> None:
    """It began with entries of its mission, and links to no other mission's things and to no player's character."""
    starts = Entry.objects.filter(mission=scene.mission_id, kind=SceneEntered.kind, sequence__in=scene.entered_at)
    if starts.count() != len(scene.entered_at):
        raise ValidationError(_("The log does not say that this scene began there."))
    allowed = {
        "character": Character._base_manager.filter(is_npc=True),
        "plan": Plan._base_manager.filter(mission=scene.mission_id),
        "clock": Clock._base_manager.filter(mission=scene.mission_id),
    }
    for kind, pk in (token.split("-") for token in scene.links.values()):
        if kind in allowed and not allowed[kind].filter(pk=pk).exists():
            raise ValueError


def _check_showing(showing: Showing) -> None:
    subjects = [subject for subject in (showing.text, showing.dossier_id, showing.npc_id) if subject]
    if len(subjects) != 1 or (showing.npc and not showing.npc.is_npc):
        raise ValidationError(_("What is shown is one passage, one dossier or one NPC."))
    if not showing.campaign.entries.filter(sequence=showing.sequence).exists():
        raise ValueError


def _check_action(action: Action) -> None:
    allowed = {1, 2, 3, 4, 5, 6} if action.is_rolled else {UNROLLED, 1, 2, 3, 4, 5, 6}
    for roll in (action.roll, action.first_roll):
        for side in filter(None, [roll.squad, roll.npcs]):
            if len(side.faces) != side.dice or side.dice > MAX_DICE or not set(side.faces) <= allowed:
                raise ValueError
    if action.is_open and not action.void and action.roll.squad.dice > action.mission.pot:
        raise ValidationError(_("There are not that many dice in that bowl."))


def check_entry(entry: Entry, position: int) -> None:
    if entry.sequence != position:
        raise ValidationError(_("Entry %s of the log is missing.") % position)
    # Undo writes these back without asking.
    for label, _pk, column, before, _after in entry.changes:
        field = columns(RECORDS[label])[column]
        if column == "house_settings":
            HouseRules.model_validate(before)
        elif column in ("id", "slug") or label == "play.entry" or (before is None and not field.null):
            raise ValueError
        elif not field.is_relation:
            field.clean(before, None)


def check_lines(campaign: Campaign, first: int, last: int) -> None:
    for line in lines.read_whole(Entry.objects.filter(campaign=campaign, sequence__range=(first, last))):
        render_to_string("sessions/entry.html", {"entry": line, "campaign": campaign})


def check_campaign(campaign: Campaign) -> None:
    if campaign.in_realms == campaign.missions.filter(status=Mission.Status.RUNNING).exists():
        raise ValidationError(_("The squad is in the Realms exactly when no mission is under way."))
    dead = campaign.characters.filter(is_npc=False, status=Status.DEAD)
    if Death.objects.filter(character__campaign=campaign).exclude(character__in=dead).exists():
        raise ValueError
    # The table reads nearly everything: if it shows, the campaign can be played.
    table = seen_by(Viewer(campaign, Role.OWNER), reader.read(campaign, with_scenario=True))
    regions.render(gm.page(table, wants_plain_action=False))
