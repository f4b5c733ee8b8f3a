"""What the GM writes in the log."""

from django import forms
from django.utils.translation import gettext_lazy as _

from campaigns.models import Campaign
from campaigns.models.campaign import NOTES_LENGTH
from characters.models import Character
from core.forms import Line, Paragraphs, Seen
from sessions.forms.base import MoveForm, flag
from sessions.forms.fields import FacesField, RowField, TokenField
from sessions.models import Entry, Mission, Session
from sessions.models.action import DESCRIPTION_LENGTH
from sessions.moves.notes import NOTE_LENGTH


class NoteForm(MoveForm):
    text = Paragraphs(label=_("Note"), max_length=NOTE_LENGTH)
    secret = flag()


class GmNotesForm(MoveForm):
    subject = TokenField(Campaign, Mission, Session, Character)
    gm_notes = Paragraphs(label=_("GM's notes"), max_length=NOTES_LENGTH, required=False)
    seen = Seen()


class FreeRollForm(MoveForm):
    dice = forms.IntegerField(label=_("Dice"), required=False)
    faces = FacesField(label=_("Real dice"), required=False)
    description = Line(label=_("What for"), max_length=DESCRIPTION_LENGTH, required=False)
    secret = flag()


class EntryForm(MoveForm):
    entry = RowField(Entry)


class CommentForm(NoteForm, EntryForm):
    pass
