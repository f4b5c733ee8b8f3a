from typing import Self

from django.core.validators import MaxLengthValidator, MaxValueValidator, MinValueValidator
from django.db import models

from campaigns.access import Viewer
from campaigns.powers import NAME_LENGTH
from sessions.models import Mission
from story.models.drafted import Drafted

TITLE_LENGTH = 80
TEXT_LENGTH = 20_000
MAX_SCENES = 50
MIN_SEGMENTS, MAX_SEGMENTS = 2, 12
MAX_CLOCKS = 12


class InAMission(Drafted):
    class Meta:
        abstract = True

    @classmethod
    def visible_to(cls, viewer: Viewer) -> "models.QuerySet[Self]":
        """None for players, who get only what the table shows them."""
        rows = cls.objects.filter(mission__in=Mission.visible_to(viewer))
        return rows if viewer.is_gm else rows.none()


class Scene(InAMission):
    mission = models.ForeignKey(Mission, models.CASCADE, related_name="scenes")
    position = models.PositiveIntegerField()
    title = models.CharField(max_length=TITLE_LENGTH)
    # Markdown, with the marks of `story.marks`.
    text = models.TextField(blank=True, validators=[MaxLengthValidator(TEXT_LENGTH)])
    # What each name in the text stands for, as in {"soeur brioche": "character-7"}. See `story.links`.
    links = models.JSONField(default=dict, blank=True)
    # The sequence numbers of the entries with which it began. The scene with the highest is the current one.
    entered_at = models.JSONField(default=list, blank=True)

    class Meta:
        ordering = ["position", "pk"]

    def __str__(self) -> str:
        return self.title


class Clock(InAMission):
    mission = models.ForeignKey(Mission, models.CASCADE, related_name="clocks")
    name = models.CharField(max_length=NAME_LENGTH)
    segments = models.PositiveSmallIntegerField(
        default=4, validators=[MinValueValidator(MIN_SEGMENTS), MaxValueValidator(MAX_SEGMENTS)]
    )
    # It may be above `segments`, which can be lowered. Use `now`.
    filled = models.PositiveSmallIntegerField(default=0, validators=[MaxValueValidator(MAX_SEGMENTS)])
    is_public = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    @property
    def now(self) -> int:
        return min(self.filled, self.segments)
