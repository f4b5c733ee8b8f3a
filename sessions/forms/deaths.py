"""Deaths and reinforcements."""

from django.utils.translation import gettext_lazy as _

from characters.models import Character
from core.forms import Line, Seen
from sessions.forms.base import CharacterForm, MoveForm, flag
from sessions.forms.fields import RowField
from sessions.models import Death, Reinforcement
from sessions.models.death import CAUSE_LENGTH, EPITAPH_LENGTH


class LastWordsForm(MoveForm):
    cause = Line(label=_("Cause"), max_length=CAUSE_LENGTH, required=False)
    epitaph = Line(label=_("Epitaph"), max_length=EPITAPH_LENGTH, required=False)


class DieForm(LastWordsForm, CharacterForm):
    pass


class RequestForm(MoveForm):
    death = RowField(Death)


class EpitaphForm(LastWordsForm, RequestForm):
    seen = Seen()


class AnswerForm(MoveForm):
    request = RowField(Reinforcement)
    granted = flag()


class ArriveForm(MoveForm):
    request = RowField(Reinforcement)
    newcomer = RowField(Character)
