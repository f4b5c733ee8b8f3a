from django.core.exceptions import ValidationError
from django.core.validators import MaxLengthValidator, MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext

from campaigns.access import Viewer
from campaigns.models import Campaign
from campaigns.models.campaign import notes_field
from core.models import Row
from sessions.rules.pool import DICE_PER_CHARACTER, MAX_DICE, Pool

MAX_SQUAD_SIZE = MAX_DICE // DICE_PER_CHARACTER
TITLE_LENGTH = 80
OBJECTIVE_LENGTH = 500
BRIEFING_LENGTH = 5000
RECAP_LENGTH = 30_000


class PoolHolder(Row):
    pot = models.PositiveSmallIntegerField()
    cemetery = models.PositiveSmallIntegerField(default=0)

    class Meta:
        abstract = True
        constraints = [
            models.CheckConstraint(name="%(class)s_pool_fits", condition=Q(pot__lte=MAX_DICE - F("cemetery")))
        ]

    @property
    def pool(self) -> Pool:
        return Pool(self.pot, self.cemetery)

    @pool.setter
    def pool(self, pool: Pool) -> None:
        self.pot, self.cemetery = pool.pot, pool.cemetery


class Mission(PoolHolder):
    class Status(models.TextChoices):
        DRAFT = "draft", gettext_lazy("Draft")
        RUNNING = "running", gettext_lazy("Under way")
        SUCCESS = "success", gettext_lazy("Accomplished")
        FAILURE = "failure", gettext_lazy("Failed")
        WIPE_OUT = "wipe_out", gettext_lazy("Wiped out")
        GIVEN_UP = "given_up", gettext_lazy("Given up")

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="missions")
    number = models.PositiveIntegerField()
    title = models.CharField(max_length=TITLE_LENGTH)
    objective = models.CharField(max_length=OBJECTIVE_LENGTH, blank=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.RUNNING)
    briefing = models.CharField(max_length=BRIEFING_LENGTH, blank=True)
    gm_notes = notes_field()
    # Gives the thresholds. Deaths and reinforcements leave it alone.
    squad_size = models.PositiveSmallIntegerField(validators=[MinValueValidator(1), MaxValueValidator(MAX_SQUAD_SIZE)])
    # Scenes or clocks were written in it, which the log does not record. Undo then refuses to take it away.
    has_unlogged_work = models.BooleanField(default=False, editable=False)

    class Meta(PoolHolder.Meta):
        ordering = ["number"]
        constraints = [
            *PoolHolder.Meta.constraints,
            models.UniqueConstraint(
                name="one_running_mission", fields=["campaign"], condition=Q(status="running", void=False)
            ),
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("play:mission", args=[self.campaign.slug, self.pk])

    @classmethod
    def visible_to(cls, viewer: Viewer) -> "models.QuerySet[Mission]":
        missions = viewer.campaign.missions.all()
        return missions if viewer.is_gm else missions.exclude(status=cls.Status.DRAFT)

    @property
    def is_draft(self) -> bool:
        return self.status == self.Status.DRAFT

    @property
    def is_running(self) -> bool:
        return self.status == self.Status.RUNNING

    def threshold(self, difficulty: str) -> int:
        return self.campaign.house.threshold(difficulty, self.squad_size)

    def clean(self) -> None:
        stored = self.stored()
        if (stored.status if stored else self.Status.DRAFT) == self.status:
            return
        if stored and (self.is_draft or not (stored.is_running or (stored.is_draft and self.is_running))):
            raise ValidationError(_("This mission is over."))
        if Campaign.objects.filter(pk=self.campaign_id, in_realms=self.is_running).exists():
            raise ValidationError(_("The squad is in the Realms exactly when no mission is under way."))


class Session(Row):
    mission = models.ForeignKey(Mission, models.CASCADE, related_name="sessions")
    number = models.PositiveIntegerField()
    opened_at = models.DateTimeField(default=timezone.now)
    is_open = models.BooleanField(default=True)
    gm_notes = notes_field()
    # The GM's own recap of the mission up to this session's end, for everybody. If empty, the log makes one.
    recap = models.TextField(blank=True, default="", validators=[MaxLengthValidator(RECAP_LENGTH)])
    # Which slide of it is on the room's screen, from 1. No entry records this.
    recap_slide = models.PositiveSmallIntegerField(default=0, editable=False)

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(name="one_open_session", fields=["mission"], condition=Q(is_open=True, void=False))
        ]

    def __str__(self) -> str:
        return pgettext("one sitting", "Session %s") % self.number

    def get_absolute_url(self) -> str:
        return reverse("play:session", args=[self.mission.campaign.slug, self.pk])

    @classmethod
    def visible_to(cls, viewer: Viewer) -> "models.QuerySet[Session]":
        return cls.objects.filter(mission__in=Mission.visible_to(viewer))
