from collections.abc import Iterable
from typing import Any, NoReturn

from django.db import models
from django.db.models import Q
from django.utils import timezone

from campaigns.access import Viewer
from campaigns.models import Campaign, Seat, User
from characters.models import Character
from sessions.models.action import Action
from sessions.models.mission import Mission, Session

UNDO = "undo"


def seat_list(ids: Iterable[int]) -> str:
    """For a `confided_to` column: ids between spaces, because SQLite cannot search a JSON list."""
    return "".join(f" {pk} " for pk in sorted(set(ids)))


def seats_in(confided_to: str) -> tuple[int, ...]:
    return tuple(map(int, confided_to.split()))


def confided_to(viewer: Viewer) -> Q:
    """To be joined by `|` to what everybody sees."""
    return Q(confided_to__contains=seat_list([viewer.seat.pk])) if viewer.seat else Q()


class EntryQuerySet(models.QuerySet["Entry"]):
    def in_force(self) -> "EntryQuerySet":
        return self.filter(reversal__isnull=True).exclude(kind=UNDO)

    def about(self, *characters: Character) -> "EntryQuerySet":
        """With a plain join, SQLite would read every entry of the campaign."""
        links = Entry.characters.through.objects.filter(character__in=characters)
        return self.filter(pk__in=links.values("entry"))


class Entry(models.Model):
    """Something that happened. It keeps facts, not words, and is never edited. `sessions.engine.lines` reads it."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="entries", db_index=False)
    sequence = models.PositiveIntegerField()
    time = models.DateTimeField(default=timezone.now)
    kind = models.CharField(max_length=20)
    secret = models.BooleanField(default=False)
    # The seats that see it although it is secret: a `seat_list`.
    confided_to = models.TextField(blank=True, default="")
    facts = models.JSONField(default=dict)
    # Who each name in the facts is. See `Facts.identities`.
    identities = models.JSONField(default=dict)
    # Its words in every language, and the players' version if that differs. See `sessions.engine.search`.
    search_text = models.TextField(blank=True)
    players_search_text = models.TextField(blank=True, default="")

    # Who made the move: a GM or a player. Neither for a command, or for an entry of 1.0.0.
    by_user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+", db_index=False)
    by_seat = models.ForeignKey(Seat, models.SET_NULL, null=True, related_name="+", db_index=False)

    mission = models.ForeignKey(Mission, models.RESTRICT, null=True, related_name="entries", db_index=False)
    session = models.ForeignKey(Session, models.RESTRICT, null=True, related_name="entries", db_index=False)
    action = models.ForeignKey(Action, models.RESTRICT, null=True, related_name="entries")
    characters = models.ManyToManyField(Character, related_name="entries")

    # The sequence number of the entry that a star or a comment is about.
    target = models.PositiveIntegerField(null=True, blank=True)

    key = models.CharField(max_length=64, blank=True)
    # For undo. `changes` holds [model, id, column, before, after]; `writes` and `reads` name aspects of rows.
    changes = models.JSONField(default=list)
    writes = models.JSONField(default=list)
    reads = models.JSONField(default=list)

    objects = EntryQuerySet.as_manager()

    class Meta:
        ordering = ["sequence"]
        constraints = [
            models.UniqueConstraint(name="entries_are_numbered", fields=["campaign", "sequence"]),
            models.UniqueConstraint(name="a_request_counts_once", fields=["campaign", "key"], condition=Q(key__gt="")),
        ]
        indexes = [
            models.Index(name="entries_of_a_mission", fields=["mission", "sequence"]),
            models.Index(name="annotations", fields=["campaign", "target", "sequence"]),
            models.Index(name="entries_of_a_session", fields=["session", "sequence"]),
            # Without these, deleting a seat or an account reads every campaign's log.
            models.Index(name="entries_by_a_seat", fields=["by_seat"], condition=Q(by_seat__isnull=False)),
            models.Index(name="entries_by_a_user", fields=["by_user"], condition=Q(by_user__isnull=False)),
        ]

    def __str__(self) -> str:
        return f"{self.sequence} {self.kind}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise TypeError("Log entries are never edited: undo them.")
        super().save(*args, **kwargs)

    def delete(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise TypeError("Log entries go only with their campaign: undo them.")

    @classmethod
    def visible_to(cls, viewer: Viewer) -> EntryQuerySet:
        entries = cls.objects.filter(campaign=viewer.campaign)
        if viewer.is_gm:
            return entries
        return entries.filter(Q(secret=False) | confided_to(viewer))

    @property
    def seat_ids(self) -> list[int]:
        return list(seats_in(self.confided_to))

    @seat_ids.setter
    def seat_ids(self, ids: list[int]) -> None:
        self.confided_to = seat_list(ids)

    @property
    def undone(self) -> bool:
        return hasattr(self, "reversal")


class Reversal(models.Model):
    """Marks an entry as undone without touching it."""

    entry = models.OneToOneField(Entry, models.CASCADE, primary_key=True, related_name="reversal")
    by = models.ForeignKey(Entry, models.CASCADE, related_name="reversed")

    def __str__(self) -> str:
        return f"{self.entry} undone by {self.by}"


class Lexicon(models.Model):
    """Each word of a volume of the log, once. A search skips the volumes that lack one of its words.

    It is made from the entries' search texts when the volume is full. A volume that has none is simply read.
    """

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+", db_index=False)
    # From 0. See `sessions.engine.search`.
    volume = models.PositiveIntegerField()
    is_for_gm = models.BooleanField()
    words = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(name="one_lexicon_each", fields=["campaign", "is_for_gm", "volume"])]

    def __str__(self) -> str:
        return str(self.volume)
