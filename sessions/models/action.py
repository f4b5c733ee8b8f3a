from django.db import models
from django.db.models import Q
from pydantic import TypeAdapter

from campaigns.powers import NAME_LENGTH
from campaigns.words import CHARACTERISTICS, Difficulty
from core.models import Row
from sessions.models.mission import Mission, PoolHolder
from sessions.rules.action import Roll

DESCRIPTION_LENGTH = 200

_ROLL = TypeAdapter(Roll)


class Encounter(PoolHolder):
    """A combat, with the NPCs' own bowls. Its NPCs are the campaign's engaged ones."""

    mission = models.ForeignKey(Mission, models.CASCADE, related_name="encounters")
    name = models.CharField(max_length=NAME_LENGTH, blank=True)
    rounds = models.PositiveIntegerField(default=0)
    is_running = models.BooleanField(default=True)

    class Meta(PoolHolder.Meta):
        constraints = [
            *PoolHolder.Meta.constraints,
            models.UniqueConstraint(
                name="one_running_encounter", fields=["mission"], condition=Q(is_running=True, void=False)
            ),
        ]

    def __str__(self) -> str:
        return self.name


class Plan(Row):
    """An encounter made ready ahead. Only GMs see it."""

    mission = models.ForeignKey(Mission, models.CASCADE, related_name="plans")
    name = models.CharField(max_length=NAME_LENGTH)
    # Pairs of an NPC's id and how many. It is empty in one that a scene has only named.
    cast = models.JSONField(blank=True)
    dice = models.PositiveSmallIntegerField(null=True, blank=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name


class Action(Row):
    """One action or combat round. While it is open its dice are on the table, and the bowls wait."""

    class Status(models.TextChoices):
        OPEN = "open"
        SETTLED = "settled"
        CANCELLED = "cancelled"

    mission = models.ForeignKey(Mission, models.CASCADE, related_name="actions")
    encounter = models.ForeignKey(Encounter, models.CASCADE, null=True, blank=True, related_name="actions")
    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN)
    description = models.CharField(max_length=DESCRIPTION_LENGTH, blank=True)
    characteristic = models.CharField(max_length=12, choices=CHARACTERISTICS)
    npc_characteristic = models.CharField(max_length=12, choices=CHARACTERISTICS, blank=True)
    difficulty = models.CharField(max_length=10, choices=Difficulty, blank=True)
    # The GM has called it, and players are still saying who takes part.
    is_declaring = models.BooleanField(default=False)
    # For the next round to repeat: whether each side was picked one by one rather than as a whole.
    picked_participants = models.BooleanField(default=False)
    picked_npcs = models.BooleanField(default=False)
    allow_loners = models.BooleanField(default=False)
    # The roll as it was thrown, and as the powers have left it.
    thrown = models.JSONField(default=dict, blank=True)
    current = models.JSONField()
    # Tokens of the power holders that spent a use, for a refund if the action is cancelled.
    spent = models.JSONField(default=list, blank=True)
    # The sequence number of the entry that last changed it. A move that expects another is stale.
    step = models.PositiveIntegerField()

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(name="one_open_action", fields=["mission"], condition=Q(status="open", void=False))
        ]

    def __str__(self) -> str:
        return self.description or self.characteristic

    @property
    def is_open(self) -> bool:
        return self.status == self.Status.OPEN

    @property
    def roll(self) -> Roll:
        return _ROLL.validate_python(self.current)

    @roll.setter
    def roll(self, roll: Roll) -> None:
        self.current = _ROLL.dump_python(roll, mode="json")
        if not self.thrown and not self.is_declaring and roll.is_complete:
            self.thrown = self.current

    @property
    def is_rolled(self) -> bool:
        return bool(self.thrown)

    @property
    def first_roll(self) -> Roll:
        """Before any power."""
        return _ROLL.validate_python(self.thrown or self.current)
