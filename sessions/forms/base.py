from typing import Any

from django import forms

from campaigns.access import Viewer
from characters import forms as sheet_forms
from characters.models import Character
from sessions.forms.fields import RowField
from sessions.models import Mission


def flag() -> forms.BooleanField:
    return forms.BooleanField(required=False)


class MoveForm(sheet_forms.CampaignBoundForm):
    def __init__(self, viewer: Viewer, *args: Any, **kwargs: Any) -> None:
        super().__init__(viewer.campaign, *args, **kwargs)
        self.viewer = viewer
        for field in self.fields.values():
            if isinstance(field, RowField):
                field.viewer = viewer


class OneMissionForm(MoveForm):
    mission = RowField(Mission)


class CharacterForm(MoveForm):
    character = RowField(Character)
