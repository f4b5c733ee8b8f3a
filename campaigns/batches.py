"""Writing or erasing many rows without holding up other tables. SQLite has one writer at a time, for all campaigns.

A job writes in short turns. What it adds is out of sight and `Provisional` until its last turn keeps it. If the job
fails, that is erased at once; if it is killed, by the next `sweep`.
"""

import contextlib
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from django.apps import apps
from django.core.exceptions import ValidationError
from django.db import DatabaseError, connection, models, transaction
from django.db.models.deletion import get_candidate_relations_to_delete
from django.utils.translation import gettext as _

from campaigns.models import Campaign, Provisional, Seat
from campaigns.models.campaign import new_token
from core import files
from core.db import rows_at_once

ROWS = 200
# A writer that SQLite keeps waiting sleeps between its tries: about as long as it has waited, and 0.1 s at most.
LONGEST_SLEEP, MARGIN = 0.1, 0.005


class Interrupted(ValidationError):
    def __init__(self) -> None:
        super().__init__(_("This was interrupted, perhaps by a restore. Try again."))


class Batches:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._provisional = Provisional.objects.filter(job=folder.name)
        self._has_rows = False
        self._next_turn = 0.0

    @contextlib.contextmanager
    def turn(self) -> Iterator[None]:
        """One short transaction, after a pause in which those who waited for the last one get in."""
        if not connection.in_atomic_block and connection.vendor == "sqlite":
            time.sleep(max(0, self._next_turn - time.monotonic()))
        with transaction.atomic():
            start = time.monotonic()
            # After a restore, the ids that this job knows are other rows'.
            if self._has_rows and not self._provisional.exists():
                raise Interrupted
            yield
        end = time.monotonic()
        self._next_turn = end + min(end - start, LONGEST_SLEEP) + MARGIN

    def hold(self, row: models.Model) -> None:
        """Marks a row to be erased unless `keep` is called. Call it in the turn that adds or hides the row."""
        Provisional.objects.create(job=self.folder.name, label=row._meta.label_lower, row=row.pk)
        self._has_rows = True

    def keep(self) -> None:
        """Keeps the rows that were held. Call it in the transaction that makes them visible."""
        if self._has_rows and not self._provisional.delete()[0]:
            raise Interrupted

    def take_over(self, job: str) -> None:
        self._has_rows |= bool(Provisional.objects.filter(job=job).update(job=self.folder.name))

    def erase_the_rest(self) -> None:
        if not self._has_rows:
            return
        with contextlib.suppress(Interrupted):
            for one in self._provisional.all():
                self.erase(apps.get_model(one.label)._base_manager.filter(pk=one.row))
                # Last, and alone: SQLite never gives a row's id to another, so erasing it twice is harmless.
                one.delete()
        self._has_rows = False

    def erase(self, rows: "models.QuerySet[Any]") -> None:
        """Erases what depends on the rows first, so that no turn has a long cascade."""
        relations: list[Any] = list(get_candidate_relations_to_delete(rows.model._meta))
        for batch in _until_none_is_left(rows):
            for relation in relations:
                name = relation.field.name
                dependants = relation.related_model._base_manager.filter(**{f"{name}__in": batch.values("pk")})
                if relation.on_delete is not models.SET_NULL:
                    self.erase(dependants)
                    continue
                for some in _until_none_is_left(dependants):
                    with self.turn():
                        some.update(**{name: None})
            with self.turn():
                batch.only("pk").delete()


def _until_none_is_left(rows: "models.QuerySet[Any]") -> Iterator["models.QuerySet[Any]"]:
    while ids := list(rows.order_by().values_list("pk", flat=True)[: min(ROWS, rows_at_once(rows.model))]):
        yield rows.model._base_manager.filter(pk__in=ids)


@contextlib.contextmanager
def _job() -> Iterator[Batches]:
    with files.scratch_folder() as folder:
        batches = Batches(folder)
        try:
            yield batches
        finally:
            with contextlib.suppress(DatabaseError):  # A full disk, say. It is out of sight, and a sweep will find it.
                batches.erase_the_rest()


@contextlib.contextmanager
def adding() -> Iterator[Batches]:
    """On PostgreSQL it is all one transaction. That holds up nobody, and another machine cannot see our folder."""
    with _job() as batches, transaction.atomic() if connection.vendor == "postgresql" else contextlib.nullcontext():
        yield batches


def delete(campaigns: Iterable[Campaign], *also: "models.QuerySet[Any]") -> None:
    """Hides them all at once, which frees their addresses and links. Then erases their rows, and those of `also`."""
    with _job() as batches:
        with batches.turn():
            for campaign in campaigns:
                _hide(campaign)
                batches.hold(campaign)
        batches.erase_the_rest()
        for rows in also:
            batches.erase(rows)


def _hide(campaign: Campaign) -> None:
    Campaign.objects.filter(pk=campaign.pk).update(**Campaign.out_of_sight())
    for pk in campaign.seats.values_list("pk", flat=True):
        Seat.objects.filter(pk=pk).update(key=new_token(), return_token=new_token(), creation_key="")
    campaign.announce()


def sweep() -> None:
    """Erases what killed jobs left."""
    for job in set(Provisional.objects.values_list("job", flat=True)):
        if not files.is_scratch_in_use(job):
            with _job() as batches:
                batches.take_over(job)
