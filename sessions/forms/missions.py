"""Missions, sessions and the pool."""

from django import forms
from django.utils.translation import gettext_lazy as _

from core.forms import Line, Paragraphs, Seen
from sessions.forms.base import MoveForm, OneMissionForm, flag
from sessions.forms.fields import RowField
from sessions.models import Mission
from sessions.models.mission import BRIEFING_LENGTH, OBJECTIVE_LENGTH, TITLE_LENGTH
from sessions.rules.pool import MAX_DICE


class MissionForm(MoveForm):
    title = Line(label=_("Title"), max_length=TITLE_LENGTH, required=False)
    objective = Paragraphs(label=_("Objective"), max_length=OBJECTIVE_LENGTH, required=False)


class StartForm(MissionForm):
    draft = RowField(Mission, required=False)


class DraftForm(MissionForm):
    title = Line(label=_("Title"), max_length=TITLE_LENGTH)
    briefing = Paragraphs(label=_("Briefing"), max_length=BRIEFING_LENGTH, required=False)


class MissionEditForm(DraftForm, OneMissionForm):
    seen = Seen()


class OutcomeForm(MoveForm):
    outcome = forms.ChoiceField(choices=Mission.Status.choices)


class OpenSessionForm(MoveForm):
    refill = flag()


class BowlsForm(MoveForm):
    npcs = flag()


class RestForm(BowlsForm):
    dice = forms.IntegerField(label=_("Dice"), required=False)


class MoveDiceForm(BowlsForm):
    to_pot = forms.IntegerField(label=_("Dice"))


class ResizeForm(BowlsForm):
    size = forms.IntegerField(label=_("Dice in all"), min_value=0, max_value=MAX_DICE)


class SquadSizeForm(MoveForm):
    players = forms.IntegerField()
