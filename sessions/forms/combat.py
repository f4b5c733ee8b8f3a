"""NPCs, in and out of a fight."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from campaigns.powers import NAME_LENGTH
from characters.models import Character
from characters.rules import MAX_SCORE
from core.forms import Line
from sessions.forms.base import MoveForm, OneMissionForm, flag
from sessions.forms.fields import RowField, RowsField
from sessions.models import Plan
from sessions.rules.pool import MAX_DICE


class CastForm(MoveForm):
    """Each NPC on offer has a number box, in the same order."""

    npcs = RowsField(Character, required=False)
    numbers = forms.Field(widget=forms.MultipleHiddenInput, required=False)
    name = Line(label=_("Name of the combat"), max_length=NAME_LENGTH, required=False)
    dice = forms.IntegerField(label=_("Dice"), min_value=0, max_value=MAX_DICE, required=False)

    def clean(self) -> dict[str, Any]:
        data, how_many = self.cleaned_data, forms.IntegerField(min_value=0, max_value=12, required=False)
        pairs = zip(data.pop("npcs", ()), map(how_many.clean, data.pop("numbers", ())), strict=False)
        return data | {"cast": [(npc, number) for npc, number in pairs if number]}


class PlanForm(CastForm, OneMissionForm):
    name = Line(label=_("Name of the combat"), max_length=NAME_LENGTH)


class OnePlanForm(MoveForm):
    plan = RowField(Plan)


class ImproviseForm(MoveForm):
    name = Line(label=_("Name"), max_length=NAME_LENGTH)
    number = forms.IntegerField(label=_("How many"))
    score = forms.IntegerField(label=_("Score"), min_value=0, max_value=MAX_SCORE)


class PutOutForm(MoveForm):
    npc = RowField(Character)
    fled = flag()
