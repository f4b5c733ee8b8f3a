"""The models' rules, asked of a campaign that arrives whole."""

from typing import Any

from django.core.exceptions import ValidationError
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from campaigns.house import HouseRules
from campaigns.models import Campaign
from characters.models import Character, Item, Portrait, Status
from characters.models.portrait import to_jpeg
from core import regions
from sessions.engine import lines
from sessions.models import Action, Death, Entry, Mission
from sessions.rules.pool import MAX_DICE
from table import reader
from table.pages import gm
from transfer.campaign_schema import RECORDS, columns


def check_fields(row: Any) -> None:
    row.clean_fields(
        exclude=[
            field.name
            for field in row._meta.fields
            if field.is_relation or (type(row) is Entry and field.name != "kind")
        ]
    )


def check_row(row: Any, position: int) -> None:
    if isinstance(row, Entry):
        _check_entry(row, position)
    elif isinstance(row, Portrait):
        to_jpeg(bytes(row.jpeg))
    elif isinstance(row, Action):
        _check_action(row)
    elif isinstance(row, Character | Item) and not row.void:
        row.check_stored()


def _check_action(action: Action) -> None:
    for roll in (action.roll, action.first_roll):
        for side in filter(None, [roll.squad, roll.npcs]):
            if (
                len(side.faces) != side.dice
                or side.dice > MAX_DICE
                or not set(side.faces) <= set(range(action.is_rolled, 7))
            ):
                raise ValueError
    if action.is_open and not action.void and action.roll.squad.dice > action.mission.pot:
        raise ValidationError(_("There are not that many dice in that bowl."))


def _check_entry(entry: Entry, position: int) -> None:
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


def check_campaign(campaign: Campaign) -> None:
    if campaign.in_realms == campaign.missions.filter(status=Mission.Status.RUNNING).exists():
        raise ValidationError(_("The squad is in the Realms exactly when no mission is under way."))
    dead = campaign.characters.filter(is_npc=False, status=Status.DEAD)
    if Death.objects.filter(character__campaign=campaign).exclude(character__in=dead).exists():
        raise ValueError
    for line in lines.read_whole(Entry.objects.filter(campaign=campaign)):
        render_to_string("sessions/entry.html", {"entry": line, "campaign": campaign})
    # The table reads nearly everything: if it shows, the campaign can be played.
    regions.render(gm.page(reader.read(campaign), wants_plain_action=False))
