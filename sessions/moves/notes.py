"""What the GM writes down."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from campaigns.models import Campaign
from characters.models import Character
from core.errors import Stale
from sessions.engine.move import Move, logged
from sessions.models import Entry, Kind, Mission, Session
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


@logged
def write_gm_notes(
    move: Move,
    *,
    subject: Campaign | Mission | Session | Character,
    gm_notes: str,
    seen: Mapping[str, Any] | None = None,
) -> Entry:
    """The entry says that the notes changed, not what they say."""
    subject = move.edit(subject, seen, gm_notes=gm_notes)
    title = subject.mission.title if isinstance(subject, Session) else str(subject)
    return move.log(Kind.GM_NOTES, [subject] if isinstance(subject, Character) else [], secret=True, subject=title)


@logged
def annotate(move: Move, *, entry: Entry, text: str = "", secret: bool = False) -> Entry:
    """Attaches a comment to an entry or, with no text, stars it."""
    stars = Entry.objects.filter(campaign=move.campaign, kind=Kind.STAR, target=entry.sequence).in_force()
    if entry.campaign_id != move.campaign.pk or entry.target or (not text and stars.exists()):
        raise Stale
    facts: dict[str, Any] = {"target": entry.sequence, "text": text}
    annotation = move.log(Kind.COMMENT if text else Kind.STAR, secret=secret or entry.secret, **facts)
    annotation.target = entry.sequence
    return annotation
