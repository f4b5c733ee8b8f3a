"""A thread is open until the GM closes it."""

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from core.errors import Stale
from sessions.engine.declaration import declare
from sessions.engine.facts import Facts, Group, Prose, always
from sessions.engine.move import Move, aspect
from sessions.models import Entry
from story.models import Dossier


class ThreadClosed(Facts, kind="thread_closed", public=always, group=Group.STORY):
    subject: Prose

    @property
    def sentence(self) -> str:
        return _("The thread “%(subject)s” is closed.") % vars(self) if self.subject else _("A thread is closed.")


@declare("close-thread")
def close(move: Move, *, thread: Dossier) -> Entry:
    thread = _fetch(move, thread)
    if thread.is_closed:
        raise Stale(_("That thread is already closed."))
    move.change(thread, closed_at=move.next_sequence)
    return _tell(move, thread, ThreadClosed(subject=thread.name))


class ThreadReopened(Facts, kind="thread_reopened", public=always, group=Group.STORY):
    subject: Prose

    @property
    def sentence(self) -> str:
        return _("The thread “%(subject)s” is reopened.") % vars(self) if self.subject else _("A thread is reopened.")


@declare("reopen-thread")
def reopen(move: Move, *, thread: Dossier) -> Entry:
    thread = _fetch(move, thread)
    if not thread.is_closed:
        raise Stale(_("That thread is already open."))
    move.change(thread, closed_at=None)
    return _tell(move, thread, ThreadReopened(subject=thread.name))


def _fetch(move: Move, thread: Dossier) -> Dossier:
    thread = move.fetch(thread)
    if thread.kind != Dossier.Kind.THREAD:
        raise ValidationError(_("“%s” is not a thread.") % thread.name)
    return thread


def _tell(move: Move, thread: Dossier, facts: Facts) -> Entry:
    """Only those who know of the thread are told."""
    if thread.is_public or thread.confided_to:
        move.rely_on(aspect(thread, "known"))  # Undoing its showing would leave its name in this entry.
    return move.log(facts, secret=not thread.is_public, seat_ids=() if thread.is_public else thread.seat_ids)
