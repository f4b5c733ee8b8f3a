"""What the GM writes down."""

from typing import Annotated

from django.core.exceptions import ValidationError
from django.forms import IntegerField
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from core.errors import Stale
from core.forms import Line, Paragraphs
from core.prose import without_labelled_marks, without_marks
from sessions.engine.declaration import declare
from sessions.engine.facts import Facts, Group, Prose, always, never
from sessions.engine.fields import RealDice
from sessions.engine.move import Move
from sessions.models import Entry
from sessions.models.action import DESCRIPTION_LENGTH
from sessions.moves.open_action import Faces
from sessions.rules import dice as dice_rules
from sessions.rules.pool import MAX_DICE

NOTE_LENGTH = 2000

Text = Annotated[str, Paragraphs(label=gettext_lazy("Note"), max_length=NOTE_LENGTH)]


class Words(Facts):
    """A note, whose names `story.mentions` links."""

    text: Prose

    @property
    def sentence(self) -> str:
        return without_marks(self.text) or _("A note, since withdrawn.")

    def for_players(self) -> Facts:
        return self.model_copy(update={"text": without_labelled_marks(self.text)})


class Note(Words, kind="note", public=always, group=Group.NOTE):
    pass


@declare("note")
def note(move: Move, *, text: Text, secret: bool = False) -> Entry:
    return move.log(Note(text=text), secret=secret)


class FreeRoll(Facts, kind="free_roll", public=always, group=Group.NOTE):
    description: Prose
    faces: Faces
    total: int
    typed: bool

    @property
    def sentence(self) -> str:
        return _("The GM makes a free roll: %(total)s.") % vars(self)


@declare("free-roll")
def free_roll(
    move: Move,
    *,
    dice: Annotated[int | None, IntegerField(label=gettext_lazy("Dice"))] = None,
    faces: RealDice = (),
    description: Annotated[str, Line(label=gettext_lazy("What for"), max_length=DESCRIPTION_LENGTH)] = "",
    secret: bool = False,
) -> Entry:
    """The GM's own dice, which leave the pool alone. Typed faces say how many there are."""
    count = len(faces) or dice or 0
    if not 1 <= count <= MAX_DICE:
        raise ValidationError(_("Roll from 1 to %s dice.") % MAX_DICE)
    rolled = dice_rules.throw(count, move.dice, faces)
    return move.log(
        FreeRoll(description=description, faces=rolled, total=sum(rolled), typed=bool(faces)), secret=secret
    )


class GmNotesWritten(Facts, kind="gm_notes", public=never):
    """It says that the notes changed, not what they say."""

    subject: str

    @property
    def sentence(self) -> str:
        return _("The GM's notes on “%(subject)s” are updated.") % vars(self)


class Annotation(Facts):
    # The sequence number of the entry that it is about.
    target: int
    text: Prose


class Star(Annotation, kind="star", public=always):
    @property
    def sentence(self) -> str:
        return _("The GM stars entry %(target)s.") % vars(self)


@declare("star")
def star(move: Move, *, entry: Entry) -> Entry:
    if Entry.objects.filter(campaign=move.campaign, kind=Star.kind, target=entry.sequence).in_force().exists():
        raise Stale
    return _annotate(move, entry, Star(target=entry.sequence, text=""), secret=False)


class Comment(Annotation, Words, kind="comment", public=always, group=Group.NOTE):
    @property
    def sentence(self) -> str:
        return _("On entry %(target)s: %(text)s") % {"target": self.target, "text": super().sentence}


@declare("comment")
def comment(move: Move, *, entry: Entry, text: Text, secret: bool = False) -> Entry:
    return _annotate(move, entry, Comment(target=entry.sequence, text=text), secret=secret)


def _annotate(move: Move, entry: Entry, facts: Annotation, *, secret: bool) -> Entry:
    """It is seen by no more people than the entry that it is about."""
    if entry.campaign_id != move.campaign.pk or entry.target:
        raise Stale
    annotation = move.log(facts, secret=secret or entry.secret, seat_ids=[] if secret else entry.seat_ids)
    annotation.target = entry.sequence
    return annotation
