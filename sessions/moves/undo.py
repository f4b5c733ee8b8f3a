"""Undo puts back the values that an entry recorded, provided that nothing later depends on them."""

from collections.abc import Sequence
from itertools import groupby

from django.apps import apps
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from core.errors import Stale
from sessions import wording
from sessions.engine.move import Move, logged
from sessions.models import Entry, Kind


@logged
def undo(move: Move, *, entry: Entry | None = None) -> Entry:
    """With no `entry`, the last one in force. A roll takes its throw and its powers with it."""
    in_force = Entry.objects.filter(campaign=move.campaign).in_force()
    target = in_force.filter(pk=entry.pk).first() if entry else in_force.last()
    if target is None:
        raise Stale(_("That is already undone.") if entry else _("There is nothing to undo."))
    group = list(Entry.objects.filter(action=target.action_id).in_force()) if target.kind == Kind.ROLL else [target]
    obstacle = _obstacle(move, group)
    if obstacle and obstacle.sequence < target.sequence:
        # Something happened while the dice were on the table. Put them back there, and no further.
        group, obstacle = [target], None
    if obstacle:
        raise ValidationError(
            _("Something later depends on that. Undo this first: “%s”")
            % wording.sentence(obstacle.kind, obstacle.facts)
        )
    for one in reversed(group):
        for (label, pk), changes in groupby(reversed(one.changes), key=lambda change: change[:2]):
            befores = {column: before for _label, _pk, column, before, _after in changes}
            # Not save(), which rightly refuses such things as a return from the dead.
            apps.get_model(label)._base_manager.filter(pk=pk).update(**befores)
    move.reversals = group
    if target.kind in (Kind.MISSION_ENDED, Kind.SESSION_CLOSED):  # It belongs to what it reopens.
        move.mission, move.session = target.mission, target.session
    return move.log(
        Kind.UNDO,
        secret=target.secret,
        undoes=[one.sequence for one in group],
        target={"kind": target.kind, **target.facts},
    )


def _obstacle(move: Move, group: Sequence[Entry]) -> Entry | None:
    """The latest entry in force that would not have been the same had the group never happened, or the reverse."""
    if not any(one.writes for one in group):
        return None
    later = Entry.objects.filter(campaign=move.campaign, sequence__gt=group[0].sequence).in_force().reverse()
    for other in later.iterator(chunk_size=50):
        if other not in group and any(_clash(one, other) for one in group if one.sequence < other.sequence):
            return other
    return None


def _clash(earlier: Entry, later: Entry) -> bool:
    # A note depends on nothing, except that its session and mission exist.
    later_reads = later.reads if later.writes else [read for read in later.reads if read.endswith(":void")]
    return bool(set(earlier.writes) & {*later.writes, *later_reads} or set(earlier.reads) & set(later.writes))
