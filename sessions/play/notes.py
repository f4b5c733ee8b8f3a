"""Entries that change nothing."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from sessions.models import Entry, Kind
from sessions.play.move import Move, logged
from sessions.rules import dice as dice_rules
from sessions.rules.pool import MAX_DICE

NOTE_LENGTH = 2000


@logged
def note(move: Move, *, text: str, secret: bool = False) -> Entry:
    if not text.strip() or len(text) > NOTE_LENGTH:
        raise ValidationError(_("A note has from 1 to %s characters.") % NOTE_LENGTH)
    return move.log(Kind.NOTE, secret=secret, text=text)


@logged
def free_roll(
    move: Move,
    *,
    dice: int | None = None,
    faces: Sequence[int] = (),
    description: str = "",
    secret: bool = False,
) -> Entry:
    """The GM's own dice, which leave the pool alone. Typed faces say how many there are."""
    count = len(faces) or dice or 0
    if not 1 <= count <= MAX_DICE:
        raise ValidationError(_("Roll from 1 to %s dice.") % MAX_DICE)
    rolled = dice_rules.throw(count, move.dice, faces)
    return move.log(
        Kind.FREE_ROLL,
        secret=secret,
        description=description,
        faces=list(rolled),
        total=sum(rolled),
        typed=bool(faces),
    )
