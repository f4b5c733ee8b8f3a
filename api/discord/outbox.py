"""The outbox follows the log with a cursor, so a move does nothing for it, and what is rolled back is never seen.

All but `waiting` are for a caller that holds the webhook's row in a transaction.
"""

from collections.abc import Iterator
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from api.discord.subjects import kinds_of
from api.discord.wording import players_of
from api.models import Message, Subject, Webhook
from review.moves import RecapWritten
from sessions.models import Entry, Session
from sessions.models.log import UNDO
from sessions.moves.deaths import Died, EpitaphWritten
from story.models import Dossier, Showing
from story.moves.showing import DossierHidden
from story.moves.shredding import Shredded

# They send no message, but may change an earlier one.
CORRECTIONS = [UNDO, EpitaphWritten.kind, RecapWritten.kind, DossierHidden.kind, Shredded.kind]
_RECAPS = kinds_of([Subject.RECAP])


def waiting() -> QuerySet[Webhook, Any]:
    """Those that are on, each with `has_work`. The steps of a roll are no work, and so cost no write."""
    kinds = [*kinds_of(Subject.values), *CORRECTIONS]
    news = Entry.objects.filter(campaign=OuterRef("campaign"), sequence__gt=OuterRef("cursor"), kind__in=kinds)
    due = Message.objects.filter(webhook=OuterRef("pk"), is_due=True)
    are_on = Webhook.objects.exclude(address="").filter(campaign__is_hidden=False)
    return are_on.annotate(has_work=Exists(news) | Exists(due))


def end_of_log(webhook: Webhook) -> int:
    return webhook.campaign.entries.values_list("sequence", flat=True).last() or 0


def follow(webhook: Webhook) -> None:
    """Moves its cursor, which the caller saves."""
    end = end_of_log(webhook)
    span = {"sequence__gt": webhook.cursor, "sequence__lte": end}
    told = Entry.visible_to(players_of(webhook.campaign)).in_force().filter(kind__in=kinds_of(webhook.subjects), **span)
    Message.objects.bulk_create(Message(webhook=webhook, sequence=at) for at in told.values_list("sequence", flat=True))
    corrections = webhook.campaign.entries.filter(kind__in=CORRECTIONS, **span)
    if changed := {at for entry in corrections for at in _changed_by(entry)}:
        later_recaps = webhook.campaign.entries.filter(kind__in=_RECAPS, sequence__gt=min(changed)).values("sequence")
        webhook.messages.filter(Q(sequence__in=changed) | Q(sequence__in=later_recaps)).update(is_due=True)
    webhook.cursor = end


def _changed_by(entry: Entry) -> Iterator[int]:
    """The sequence numbers of the entries that may now read otherwise."""
    log = Entry.objects.filter(campaign=entry.campaign_id)
    found: QuerySet[Any] = log.none()
    if entry.kind == UNDO:
        for undone in log.filter(reversal__by=entry):
            if not undone.secret:
                yield undone.sequence
            yield from _changed_by(undone)
    elif entry.kind == EpitaphWritten.kind:
        found = log.about(*entry.characters.all()).filter(kind=Died.kind)
    elif entry.kind == RecapWritten.kind:
        found = log.filter(kind__in=_RECAPS, session__in=_rows_changed(entry, Session))
    elif entry.kind in (DossierHidden.kind, Shredded.kind):
        found = Showing.objects.filter(dossier__in=_rows_changed(entry, Dossier))
    yield from found.values_list("sequence", flat=True)


def _rows_changed(entry: Entry, model: type[Session | Dossier]) -> list[int]:
    return [pk for label, pk, *_change in entry.changes if label == model._meta.label_lower]
