"""Undo puts back the values that an entry recorded, provided that nothing later depends on them."""

from collections.abc import Sequence
from itertools import groupby
from typing import Annotated, Any

from django.apps import apps
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from pydantic import PlainSerializer, PlainValidator

from core.columns import attribute_of
from core.errors import Stale
from sessions.engine.declaration import declare
from sessions.engine.facts import Facts, Who, always
from sessions.engine.move import Move
from sessions.models import Entry
from sessions.models.log import UNDO
from sessions.moves.actions import Settled
from sessions.moves.missions import MissionEnded, SessionClosed
from sessions.moves.sheets import check_names_after_undoing


def _any_facts(value: Any) -> Facts:
    if isinstance(value, Facts):
        return value
    return Facts.read(value["kind"], {key: one for key, one in value.items() if key != "kind"}, {})


def _with_its_kind(facts: Facts) -> dict[str, Any]:
    return {"kind": facts.kind, **facts.stored()}


class Undone(Facts, kind=UNDO, public=always):
    # Sequence numbers.
    undoes: tuple[int, ...]
    target: Annotated[Facts, PlainValidator(_any_facts), PlainSerializer(_with_its_kind)]

    @property
    def sentence(self) -> str:
        return _("Undone: “%s”") % self.target.sentence

    def for_players(self) -> Facts:
        return self.model_copy(update={"target": self.target.without_prose().for_players()})

    @property
    def about(self) -> list[Who]:
        return []


@declare("undo")
def undo(move: Move, *, entry: Entry) -> Entry:
    """A roll takes its throw and its powers with it, unless the GM overruled it: then its dice return to the table."""
    target = Entry.objects.filter(campaign=move.campaign, pk=entry.pk).in_force().first()
    if target is None:
        raise Stale(_("That is already undone."))
    facts = Facts.of(target)
    is_whole_roll = isinstance(facts, Settled) and not facts.overruled
    group = list(Entry.objects.filter(action=target.action_id).in_force()) if is_whole_roll else [target]
    obstacle = _obstacle(move, group)
    if obstacle and obstacle.sequence < target.sequence:
        # Something happened while the dice were on the table. Put them back there, and no further.
        group, obstacle = [target], None
    if obstacle:
        raise ValidationError(_("Something later depends on that. Undo this first: “%s”") % Facts.of(obstacle).sentence)
    for one in reversed(group):
        _put_back(move, one)
        check_names_after_undoing(move, one)
    move.reversals = group
    if target.kind in (MissionEnded.kind, SessionClosed.kind):  # It belongs to what it reopens.
        move.mission, move.session = target.mission, target.session
    undone = Undone(undoes=tuple(one.sequence for one in group), target=facts)
    return move.log(undone, secret=target.secret, seat_ids=target.seat_ids)


def _put_back(move: Move, entry: Entry) -> None:
    for (label, pk), changes in groupby(reversed(entry.changes), key=lambda change: change[:2]):
        befores = {attribute_of(label, name): before for _label, _pk, name, before, _after in changes}
        model = apps.get_model(label)
        row = model._base_manager.filter(pk=pk)
        if befores.get("void") and hasattr(model, "has_unlogged_work") and row.get().has_unlogged_work:
            raise ValidationError(
                _("“%s” has been worked on since, and undoing this would lose that work.") % row.get()
            )
        if "name" in befores:
            move.before_renaming(row.get(), befores["name"])
        # Skips save(), which would refuse such things as a return from the dead.
        row.update(**befores)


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
