"""The roster and the sheets."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from campaigns.models import Seat
from campaigns.powers import MAX_GRIFFES
from characters.models import Character
from characters.models.character import RANK_LENGTH, TRACKS
from core.forms import Line
from sessions.forms.base import CharacterForm, MoveForm, flag
from sessions.forms.fields import RowField, RowsField


class SeatForm(CharacterForm):
    seat = RowField(Seat, required=False)


class JoinForm(CharacterForm):
    recount = flag()


class LeaveForm(JoinForm):
    for_good = flag()


class NumberForm(MoveForm):
    number = forms.IntegerField(label=_("How many"))


class CopyForm(NumberForm):
    npc = RowField(Character)


class AwardForm(MoveForm):
    characters = RowsField(Character, required=False)
    points = forms.IntegerField(label=_("Extra points"), min_value=-20, max_value=20, required=False)
    capacity = forms.IntegerField(label=_("Extra capacity"), min_value=-20, max_value=20, required=False)
    griffes = forms.IntegerField(label=_("Griffes"), min_value=0, max_value=MAX_GRIFFES, required=False)
    rank = Line(label=_("Rank"), max_length=RANK_LENGTH, required=False)

    def clean(self) -> dict[str, Any]:
        return {name: value for name, value in self.cleaned_data.items() if value is not None}


class SignedForm(MoveForm):
    """A number that one of two buttons turns into a gain or a loss."""

    lose = flag()
    signed: str

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if data.pop("lose", False) and self.signed in data:
            data[self.signed] = -abs(data[self.signed])
        return data


class HealthForm(SignedForm, CharacterForm):
    track = forms.ChoiceField(choices=[(track, track) for track in TRACKS])
    points = forms.IntegerField(label=_("Points"))
    signed = "points"


class GriffesForm(SignedForm, CharacterForm):
    amount = forms.IntegerField(label=_("Griffes"))
    signed = "amount"
