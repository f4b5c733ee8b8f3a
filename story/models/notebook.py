from django.core.validators import MaxLengthValidator
from django.db import models
from django.db.models import Q
from django.urls import reverse

from campaigns.access import Role, Viewer
from campaigns.models import Campaign, Seat
from core.models import Row

TEXT_LENGTH = 50_000


class Notebook(Row):
    """A player's own notes. They belong to the seat, and so outlive its characters. The GM can read them."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="notebooks")
    seat = models.OneToOneField(Seat, models.CASCADE, related_name="notebook")
    text = models.TextField(blank=True, validators=[MaxLengthValidator(TEXT_LENGTH)])
    # The other players can read it too.
    is_shared = models.BooleanField(default=False)

    class Meta:
        ordering = ["seat_id"]

    def __str__(self) -> str:
        return self.seat.name

    def get_absolute_url(self) -> str:
        return f"{reverse('play:notebooks', args=[self.campaign.slug])}#notebook-{self.seat_id}"

    @classmethod
    def visible_to(cls, viewer: Viewer) -> "models.QuerySet[Notebook]":
        """A removed player could no longer take theirs back, so it stops being shared."""
        notebooks = viewer.campaign.notebooks.select_related("seat")
        if viewer.is_gm:
            return notebooks
        if viewer.role == Role.SCREEN:
            return notebooks.none()
        return notebooks.filter(Q(is_shared=True) | Q(seat=viewer.seat), seat__is_removed=False)
