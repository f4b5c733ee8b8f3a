from typing import Self

from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext as _

from characters import models as characters
from characters.models import Character
from characters.rules import NEWCOMER_SOCIAL_HEALTH
from core.models import Row
from sessions.models.mission import Mission

CAUSE_LENGTH = 120
EPITAPH_LENGTH = 120


class Death(Row):
    character = models.ForeignKey(Character, models.CASCADE, related_name="deaths")
    mission = models.ForeignKey(Mission, models.CASCADE, null=True, blank=True, related_name="deaths")
    cause = models.CharField(max_length=CAUSE_LENGTH, blank=True)
    epitaph = models.CharField(max_length=EPITAPH_LENGTH, blank=True)
    # The member who wants to signal the Realms for it, until the GM has answered.
    asker = models.ForeignKey(Character, models.SET_NULL, null=True, blank=True, related_name="+")

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(name="one_death_each", fields=["character"], condition=Q(void=False))]

    def __str__(self) -> str:
        return self.character.name

    @classmethod
    def unreplaced(cls, mission: Mission) -> "models.QuerySet[Death]":
        replaced = Reinforcement.objects.filter(status=Reinforcement.Status.ARRIVED).values("death")
        return mission.deaths.exclude(pk__in=replaced).select_related("character")

    @property
    def latest_request(self) -> "Reinforcement | None":
        return max(self.reinforcements.all(), key=lambda request: request.number, default=None)

    def check_can_be_signalled(self) -> Mission:
        """Returns the mission that would count the request."""
        mission = Mission.objects.filter(pk=self.mission_id or 0, status=Mission.Status.RUNNING).first()
        if mission is None:
            raise ValidationError(_("Reinforcements replace those who died in the mission under way."))
        if not Character.objects.filter(campaign_id=mission.campaign_id, status=characters.Status.SQUAD).exists():
            raise ValidationError(_("Nobody is left alive in the field to signal the Realms."))
        if Reinforcement.objects.filter(death=self).exclude(status=Reinforcement.Status.REFUSED).exists():
            raise ValidationError(_("A replacement for %s has already been requested.") % self)
        return mission

    def clean(self) -> None:
        if not Character.objects.filter(pk=self.character_id, status=characters.Status.DEAD, is_npc=False).exists():
            raise ValidationError(_("%s is not a dead player character.") % self.character.name)


class Reinforcement(Row):
    """A request to the Realms to replace one dead character, and what came of it."""

    class Status(models.TextChoices):
        PENDING = "pending"
        GRANTED = "granted"
        REFUSED = "refused"
        ARRIVED = "arrived"
        LAPSED = "lapsed"

    OPEN = (Status.PENDING, Status.GRANTED)
    NEXT: dict[str, tuple[Status, ...]] = {
        Status.PENDING: (Status.GRANTED, Status.REFUSED, Status.LAPSED),
        Status.GRANTED: (Status.ARRIVED, Status.LAPSED),
    }

    mission = models.ForeignKey(Mission, models.CASCADE, related_name="reinforcements", editable=False)
    death = models.ForeignKey(Death, models.CASCADE, related_name="reinforcements")
    # Counted per mission, on the first save.
    number = models.PositiveIntegerField(blank=True, editable=False)
    status = models.CharField(max_length=10, choices=Status, default=Status.PENDING)
    newcomer = models.ForeignKey(Character, models.CASCADE, null=True, blank=True, related_name="arrivals")

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.CheckConstraint(name="first_request_is_never_refused", condition=~Q(number=1, status="refused")),
            models.CheckConstraint(
                name="an_arrival_has_a_newcomer",
                condition=Q(status="arrived", newcomer__isnull=False)
                | (~Q(status="arrived") & Q(newcomer__isnull=True)),
            ),
            models.UniqueConstraint(name="requests_are_counted", fields=["mission", "number"], condition=Q(void=False)),
            models.UniqueConstraint(
                name="a_death_is_replaced_once",
                fields=["death"],
                condition=Q(void=False, status__in=["pending", "granted", "arrived"]),
            ),
            models.UniqueConstraint(name="a_newcomer_arrives_once", fields=["newcomer"], condition=Q(void=False)),
        ]

    def __str__(self) -> str:
        return str(self.death)

    @property
    def is_guaranteed(self) -> bool:
        return self.number == 1

    def clean(self) -> None:
        stored = self.stored()
        if stored:
            self.mission_id, self.death_id, self.number = stored.mission_id, stored.death_id, stored.number
        else:
            self.mission = self.death.check_can_be_signalled()
            self.number = self.mission.reinforcements.count() + 1
        if self.is_guaranteed and self.status == self.Status.REFUSED:
            raise ValidationError(_("The Realms must grant the squad's first request."))
        self._check_progress(stored)
        if not stored and self.is_guaranteed:
            self.status = self.Status.GRANTED

    def _check_progress(self, stored: Self | None) -> None:
        before = stored.status if stored else self.Status.PENDING
        if (self.status, self.newcomer_id) == (before, stored and stored.newcomer_id):
            return
        if self.status not in self.NEXT.get(before, ()):
            if before == self.Status.PENDING:
                raise ValidationError(_("The Realms have not granted this request yet."))
            raise ValidationError(_("The Realms have already dealt with this request."))
        newcomers = Character.objects.filter(
            campaign_id=self.mission.campaign_id,
            status=characters.Status.SQUAD,
            social_health=NEWCOMER_SOCIAL_HEALTH,
        )
        if self.status == self.Status.ARRIVED and not newcomers.filter(pk=self.newcomer_id or 0).exists():
            raise ValidationError(_("A reinforcement joins the squad with a social health of 1."))
