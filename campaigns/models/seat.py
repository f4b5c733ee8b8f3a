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
    # The characters with which the GM's table no longer says that this player is waiting. 0 stands for none.
    dismissed = models.JSONField(default=list, blank=True, editable=False)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    @property
    def return_path(self) -> str:
        return reverse("return_to_seat", args=[self.return_token])

    def renew(self, *, request_key: str = "") -> None:
        """Shuts out whichever phone held the seat, and voids its link."""
        self.key, self.return_token, self.creation_key = new_token(), new_token(), request_key
        self.save(update_fields=["key", "return_token", "creation_key"])
        self.campaign.announce()

    def remove(self) -> None:
        """Its key stays, and now serves only to tell its phone why it is shut out."""
        self.is_removed = True
        self.save(update_fields=["is_removed"])
        self.campaign.announce()
