from collections.abc import Sequence
from typing import Any, NoReturn

from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from campaigns.access import Viewer
from campaigns.models import Campaign
from characters.models import Character
from sessions.models.action import Action
from sessions.models.mission import Mission, Session


class Kind(models.TextChoices):
    RULES_CHANGED = "rules_changed"
    ARMOURY = "armoury"
    DRAFTED = "drafted"
    PLANNED = "planned"
    AWARD = "award"
    TRADE = "trade"
    PORTRAIT = "portrait"
    MISSION_STARTED = "mission_started"
    MISSION_EDITED = "mission_edited"
    MISSION_ENDED = "mission_ended"
    SESSION_OPENED = "session_opened"
    SESSION_CLOSED = "session_closed"
    CALL = "call"
    DECLARED = "declared"
    DEALT = "dealt"
    HAND_ROLLED = "hand_rolled"
    THROW = "throw"
    POWER = "power"
    ROLL = "roll"
    CANCELLED = "cancelled"
    NO_DICE = "no_dice"
    FREE_ROLL = "free_roll"
    REST = "rest"
    DICE_MOVED = "dice_moved"
    POOL_RESIZED = "pool_resized"
    SQUAD_RESIZED = "squad_resized"
    ENCOUNTER_STARTED = "encounter_started"
    ENCOUNTER_ENDED = "encounter_ended"
    NPC_JOINED = "npc_joined"
    NPC_OUT = "npc_out"
    PREPARED = "prepared"
    REMOVED = "removed"
    JOINED = "joined"
    LEFT = "left"
    EDITED = "edited"
    HEALTH = "health"
    GRIFFES = "griffes"
    GRIFFES_HANDED = "griffes_handed"
    ITEM_ADDED = "item_added"
    ITEM_HANDED = "item_handed"
    ITEM_DISCARDED = "item_discarded"
    USE = "use"
    USES_SET = "uses_set"
    DEATH = "death"
    EPITAPH = "epitaph"
    REQUEST = "request"
    ANSWER = "answer"
    REINFORCEMENT = "reinforcement"
    SEATED = "seated"
    GM_NOTES = "gm_notes"
    STAR = "star"
    COMMENT = "comment"
    NOTE = "note"
    UNDO = "undo"


# The steps that lead up to a roll.
STEPS = (Kind.CALL, Kind.DECLARED, Kind.DEALT, Kind.HAND_ROLLED, Kind.THROW)


class EntryQuerySet(models.QuerySet["Entry"]):
    def in_force(self) -> "EntryQuerySet":
        return self.filter(reversal__isnull=True).exclude(kind=Kind.UNDO)

    def to_read(self) -> "EntryQuerySet":
        """Leaves out the steps of an action once a later entry tells the whole of it."""
        closing = Entry.objects.filter(action=OuterRef("action"), kind__in=[Kind.ROLL, Kind.CANCELLED])
        return (
            self.filter(~Q(kind__in=STEPS) | ~Exists(closing))
            .select_related("reversal")
            .defer("search_text", "changes", "reads", "writes", "key")
        )


class Entry(models.Model):
    """Something that happened. It keeps facts, not words, and is never edited."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="entries", db_index=False)
    sequence = models.PositiveIntegerField()
    time = models.DateTimeField(default=timezone.now)
    kind = models.CharField(max_length=20)
    secret = models.BooleanField(default=False)
    facts = models.JSONField(default=dict)
    # Its sentence in every language, without case or accents.
    search_text = models.TextField(blank=True)

    mission = models.ForeignKey(Mission, models.RESTRICT, null=True, related_name="entries", db_index=False)
    session = models.ForeignKey(Session, models.RESTRICT, null=True, related_name="entries", db_index=False)
    action = models.ForeignKey(Action, models.RESTRICT, null=True, related_name="entries")
    characters = models.ManyToManyField(Character, related_name="entries")

    # The sequence number of the entry that a star or a comment is about.
    target = models.PositiveIntegerField(null=True, blank=True)

    key = models.CharField(max_length=64, blank=True)
    # For undo. `changes` holds [model, id, column, before, after]; `writes` and `reads` name things.
    changes = models.JSONField(default=list)
    writes = models.JSONField(default=list)
    reads = models.JSONField(default=list)

    objects = EntryQuerySet.as_manager()
    # Its stars and comments, where a reader has looked them up.
    annotations: Sequence["Entry"] = ()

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
        return entries if viewer.is_gm else entries.filter(secret=False)

    @property
    def undone(self) -> bool:
        return hasattr(self, "reversal")

    @property
    def star(self) -> "Entry | None":
        return next((one for one in self.annotations if one.kind == Kind.STAR), None)

    @property
    def can_be_undone(self) -> bool:
        return self.kind != Kind.UNDO and not self.undone


class Reversal(models.Model):
    """Marks an entry as undone without touching it."""

    entry = models.OneToOneField(Entry, models.CASCADE, primary_key=True, related_name="reversal")
    by = models.ForeignKey(Entry, models.CASCADE, related_name="reversed")

    def __str__(self) -> str:
        return f"{self.entry} undone by {self.by}"
