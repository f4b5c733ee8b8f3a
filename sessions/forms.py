"""One form for each move. Its cleaned data are the keyword arguments of the function in `sessions.play`."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from campaigns.access import Viewer
from campaigns.house import MAX_THRESHOLD
from campaigns.models import Campaign, Seat
from campaigns.models.campaign import NOTES_LENGTH
from campaigns.powers import MAX_GRIFFES, NAME_LENGTH
from campaigns.words import CHARACTERISTICS, Difficulty
from characters import forms as sheet_forms
from characters.models import Character, Item
from characters.models.character import RANK_LENGTH, TRACKS
from characters.rules import MAX_SCORE
from core.forms import Line, Paragraphs
from sessions.fields import FacesField, RowField, RowsField, TokenField
from sessions.models import Action, Death, Entry, Mission, Plan, Reinforcement, Session
from sessions.models.action import DESCRIPTION_LENGTH
from sessions.models.death import CAUSE_LENGTH, EPITAPH_LENGTH
from sessions.models.mission import BRIEFING_LENGTH, OBJECTIVE_LENGTH, TITLE_LENGTH
from sessions.play.notes import NOTE_LENGTH
from sessions.rules.pool import MAX_DICE


def _flag() -> forms.BooleanField:
    return forms.BooleanField(required=False)


def _characteristic() -> forms.ChoiceField:
    return forms.ChoiceField(
        choices=list(CHARACTERISTICS.items()), error_messages={"required": _("Pick a characteristic.")}
    )


class MoveForm(sheet_forms.CampaignBoundForm):
    def __init__(self, viewer: Viewer, *args: Any, **kwargs: Any) -> None:
        super().__init__(viewer.campaign, *args, **kwargs)
        self.viewer = viewer
        for field in self.fields.values():
            if isinstance(field, RowField):
                field.viewer = viewer


# Missions and bowls


class MissionForm(MoveForm):
    title = Line(label=_("Title"), max_length=TITLE_LENGTH, required=False)
    objective = Paragraphs(label=_("Objective"), max_length=OBJECTIVE_LENGTH, required=False)


class StartForm(MissionForm):
    draft = RowField(Mission, required=False)


class DraftForm(MissionForm):
    title = Line(label=_("Title"), max_length=TITLE_LENGTH)
    briefing = Paragraphs(label=_("Briefing"), max_length=BRIEFING_LENGTH, required=False)


class OneMissionForm(MoveForm):
    mission = RowField(Mission)


class MissionEditForm(DraftForm, OneMissionForm):
    pass


class OutcomeForm(MoveForm):
    outcome = forms.ChoiceField(choices=Mission.Status.choices)


class OpenSessionForm(MoveForm):
    refill = _flag()


class BowlsForm(MoveForm):
    npcs = _flag()


class RestForm(BowlsForm):
    dice = forms.IntegerField(label=_("Dice"), required=False)


class MoveDiceForm(BowlsForm):
    to_pot = forms.IntegerField(label=_("Dice"))


class ResizeForm(BowlsForm):
    size = forms.IntegerField(label=_("Dice in all"), min_value=0, max_value=MAX_DICE)


class SquadSizeForm(MoveForm):
    players = forms.IntegerField()


# Actions


class DrawForm(MoveForm):
    characteristic = _characteristic()
    participants = RowsField(Character, required=False)
    # Browsers send ticked boxes in the page's order. The script adds the order in which they were ticked.
    order = forms.CharField(required=False)
    faces = FacesField(label=_("Real dice"), required=False)
    description = Line(label=_("What is attempted"), max_length=DESCRIPTION_LENGTH, required=False)
    allow_loners = _flag()
    call = _flag()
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
    down = _flag()
    faces = FacesField(label=_("Real dice"), required=False)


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
    fled = _flag()


# Characters


class CharacterForm(MoveForm):
    character = RowField(Character)


class SeatForm(CharacterForm):
    seat = RowField(Seat, required=False)


class JoinForm(CharacterForm):
    recount = _flag()


class LeaveForm(JoinForm):
    for_good = _flag()


class NumberForm(MoveForm):
    number = forms.IntegerField(label=_("How many"))


class CopyForm(NumberForm):
    npc = RowField(Character)


class AwardForm(MoveForm):
    characters = RowsField(Character, required=False)
    points = forms.IntegerField(label=_("Points"), min_value=0, max_value=20, required=False)
    capacity = forms.IntegerField(label=_("Carrying capacity"), min_value=0, max_value=20, required=False)
    griffes = forms.IntegerField(label=_("Griffes"), min_value=0, max_value=MAX_GRIFFES, required=False)
    rank = Line(label=_("Rank"), max_length=RANK_LENGTH, required=False)

    def clean(self) -> dict[str, Any]:
        return {name: value for name, value in self.cleaned_data.items() if value is not None}


class SignedForm(MoveForm):
    """A number that one of two buttons turns into a gain or a loss."""

    lose = _flag()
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


# Gear


class OnTheListForm(MoveForm):
    gear = forms.CharField()

    def clean_gear(self) -> Any:
        if gear := self.campaign.house.gear.get(self.cleaned_data["gear"]):
            return gear
        raise ValidationError(gettext("That item is not on the list."))


class ListedGearForm(OnTheListForm):
    carrier = RowField(Character, required=False)


class BuyForm(ListedGearForm):
    carrier = RowField(Character)


class ListItemForm(MoveForm, sheet_forms.TypedGearForm):
    replaces = forms.CharField(required=False)


class TypedGearForm(MoveForm, sheet_forms.TypedGearForm):
    carrier = RowField(Character, required=False)


class ItemForm(MoveForm):
    item = RowField(Item)


class SellForm(ItemForm):
    price = forms.IntegerField(label=_("Price"), min_value=0, max_value=MAX_GRIFFES, required=False)


class HandOverForm(ItemForm):
    to = RowField(Character, required=False)


class HandGriffesForm(MoveForm):
    giver = RowField(Character)
    to = RowField(Character)
    amount = forms.IntegerField(label=_("Griffes"))


class UseForm(MoveForm):
    holder = TokenField(Item, Character)
    uses = forms.IntegerField(required=False)


class SetUsesForm(UseForm):
    uses = forms.IntegerField(label=_("Uses"))


# Deaths


class LastWordsForm(MoveForm):
    cause = Line(label=_("Cause"), max_length=CAUSE_LENGTH, required=False)
    epitaph = Line(label=_("Epitaph"), max_length=EPITAPH_LENGTH, required=False)


class DieForm(LastWordsForm, CharacterForm):
    pass


class RequestForm(MoveForm):
    death = RowField(Death)


class EpitaphForm(LastWordsForm, RequestForm):
    pass


class AnswerForm(MoveForm):
    request = RowField(Reinforcement)
    granted = _flag()


class ArriveForm(MoveForm):
    request = RowField(Reinforcement)
    newcomer = RowField(Character)


# The log


class NoteForm(MoveForm):
    text = Paragraphs(label=_("Note"), max_length=NOTE_LENGTH)
    secret = _flag()


class GmNotesForm(MoveForm):
    subject = TokenField(Campaign, Mission, Session, Character)
    text = Paragraphs(label=_("GM's notes"), max_length=NOTES_LENGTH, required=False)
    seen = Paragraphs(required=False)


class FreeRollForm(MoveForm):
    dice = forms.IntegerField(label=_("Dice"), required=False)
    faces = FacesField(label=_("Real dice"), required=False)
    description = Line(label=_("What for"), max_length=DESCRIPTION_LENGTH, required=False)
    secret = _flag()


class EntryForm(MoveForm):
    entry = RowField(Entry)


class CommentForm(NoteForm, EntryForm):
    pass
