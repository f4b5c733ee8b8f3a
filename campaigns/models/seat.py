from django.db import models
from django.urls import reverse

from campaigns.models.campaign import Campaign, new_token

NAME_LENGTH = 30
MAX_SEATS = 50


class Seat(models.Model):
    """A player, who needs no account. Their browser's session holds the key."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="seats")
    name = models.CharField(max_length=NAME_LENGTH)
    key = models.CharField(max_length=43, default=new_token, unique=True)
    # Gives the seat to another phone, once.
    return_token = models.CharField(max_length=43, default=new_token, unique=True)
    # The last request that gave the seat to a phone: if its answer is lost, it can be sent again.
    creation_key = models.CharField(max_length=64, blank=True, editable=False)
    # Kept rather than deleted, because the log's undo records may point to it.
    is_removed = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    @property
    def return_path(self) -> str:
        return reverse("return_to_seat", args=[self.return_token])

    def renew(self, *, remove: bool = False, request_key: str = "") -> None:
        """Shuts out whichever phone held the seat, and voids its link."""
        self.key, self.return_token, self.is_removed = new_token(), new_token(), remove
        self.creation_key = request_key
        self.save()
        self.campaign.announce()
