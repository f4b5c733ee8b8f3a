"""From the call to the settling."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from campaigns.house import MAX_THRESHOLD
from campaigns.words import CHARACTERISTICS, Difficulty
from characters.models import Character, Item
from core.forms import Line
from sessions.forms.base import MoveForm, flag
from sessions.forms.fields import FacesField, RowField, RowsField, TokenField
from sessions.models import Action
from sessions.models.action import DESCRIPTION_LENGTH
from sessions.rules.pool import MAX_DICE


def _characteristic() -> forms.ChoiceField:
    return forms.ChoiceField(
        choices=list(CHARACTERISTICS.items()), error_messages={"required": _("Pick a characteristic.")}
    )


class DrawForm(MoveForm):
    characteristic = _characteristic()
    participants = RowsField(Character, required=False)
    # Browsers send ticked boxes in the page's order. The script adds the order in which they were ticked.
    order = forms.CharField(required=False)
    faces = FacesField(label=_("Real dice"), required=False)
    description = Line(label=_("What is attempted"), max_length=DESCRIPTION_LENGTH, required=False)
    allow_loners = flag()
    call = flag()
    after = forms.IntegerField(required=False)

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        ranks = {pk: rank for rank, pk in enumerate(data.pop("order", "").split())}
        for side in data.keys() & {"participants", "npcs"}:
            data[side] = sorted(data[side], key=lambda character: ranks.get(str(character.pk), len(ranks)))
        return data


class ThrowForm(DrawForm):
    difficulty = forms.ChoiceField(choices=Difficulty.choices, required=False)
    threshold = forms.IntegerField(label=_("Threshold"), min_value=0, max_value=MAX_THRESHOLD, required=False)


class RoundForm(DrawForm):
    npc_characteristic = _characteristic()
    npcs = RowsField(Character, required=False)
    npc_faces = FacesField(label=_("The NPCs' real dice"), required=False)


class DealForm(MoveForm):
    action = RowField(Action)


class WithdrawForm(DealForm):
    character = RowField(Character)


class DeclareForm(WithdrawForm):
    def clean(self) -> dict[str, Any]:
        return self.cleaned_data | {"by_gm": self.viewer.is_gm}


class RollHandForm(WithdrawForm):
    faces = FacesField(label=_("Real dice"), required=False)


class RollRestForm(DealForm):
    faces = FacesField(label=_("Real dice"), required=False)
    npc_faces = FacesField(label=_("The NPCs' real dice"), required=False)


class ActionForm(DealForm):
    step = forms.IntegerField()


class SettleForm(ActionForm):
    ruling = forms.NullBooleanField(widget=forms.HiddenInput)


class PowerForm(ActionForm):
    holder = TokenField(Item, Character)
    positions = forms.TypedMultipleChoiceField(choices=[(at, at) for at in range(MAX_DICE)], coerce=int, required=False)
    down = flag()
    faces = FacesField(label=_("Real dice"), required=False)
