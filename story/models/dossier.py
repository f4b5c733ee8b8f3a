import hashlib
import secrets
from typing import Any, Self

from django.core.validators import MaxLengthValidator
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy

from campaigns import quotas
from campaigns.access import Viewer
from campaigns.models import Campaign
from campaigns.models.campaign import notes_field
from campaigns.powers import NAME_LENGTH
from core import pictures
from core.text import fold
from sessions.models.log import confided_to, seats_in
from story.models.drafted import Drafted

TEXT_LENGTH = 5000
# In pixels. A page of handwriting can still be read at this size.
PICTURE_SIDE = 2400


class Picture(models.Model):
    """A whole picture, as a JPEG. Never edited. Read rows with `defer("jpeg")`, unless it is to be sent."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="pictures")
    jpeg = models.BinaryField()
    # It names the picture in its address, where an id would tell how many others there are.
    digest = models.CharField(max_length=32)
    width = models.PositiveSmallIntegerField()
    height = models.PositiveSmallIntegerField()

    def __str__(self) -> str:
        return self.digest

    def save(self, *args: Any, **kwargs: Any) -> None:
        if self._state.adding:
            quotas.check_picture(self)
        super().save(*args, **kwargs)

    @classmethod
    def of_file(cls, content: bytes) -> Self:
        """Unsaved, and with no campaign yet. It takes a while: call it before a move takes the lock."""
        image = pictures.read(content, PICTURE_SIDE // 2)
        image.thumbnail((PICTURE_SIDE, PICTURE_SIDE))
        return cls.of_jpeg(pictures.as_jpeg(image))

    @classmethod
    def of_jpeg(cls, jpeg: bytes) -> Self:
        """For one that `of_file` once made."""
        width, height = pictures.size_of(jpeg)
        return cls(jpeg=jpeg, digest=hashlib.sha256(jpeg).hexdigest()[:32], width=width, height=height)


def new_reference() -> str:
    return secrets.token_hex(6)


class FoldedName(models.TextField):  # type: ignore[type-arg]
    """It follows the row's `name`, even in a `bulk_create`."""

    def pre_save(self, model_instance: Any, add: bool) -> str:
        setattr(model_instance, self.attname, folded := fold(model_instance.name))
        return folded


class Dossier(Drafted):
    class Kind(models.TextChoices):
        PERSON = "person", gettext_lazy("Person")
        PLACE = "place", gettext_lazy("Place")
        CLUE = "clue", gettext_lazy("Clue")
        THREAD = "thread", gettext_lazy("Thread")

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="dossiers")
    # It names the dossier in the archives' addresses, where an id would tell how many others there are.
    reference = models.CharField(max_length=12, default=new_reference, editable=False)
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.CLUE)
    name = models.CharField(max_length=NAME_LENGTH)
    # A name in a text finds the dossier by this, without reading them all.
    folded_name = FoldedName(blank=True, default="", editable=False)
    # Whoever knows of the dossier reads this.
    text = models.TextField(blank=True, validators=[MaxLengthValidator(TEXT_LENGTH)])
    picture = models.ForeignKey(Picture, models.SET_NULL, null=True, blank=True, related_name="dossiers")
    gm_notes = notes_field()
    # Who knows of it: everybody, or the seats of a `seat_list`.
    is_public = models.BooleanField(default=False)
    confided_to = models.TextField(blank=True, default="")
    # The sequence number of the entry that closed a thread.
    closed_at = models.PositiveIntegerField(null=True, blank=True)
    # It was edited, which the log does not record. Undo then refuses to take it away.
    has_unlogged_work = models.BooleanField(default=False, editable=False)

    class Meta:
        ordering = ["pk"]
        indexes = [models.Index(name="dossiers_by_name", fields=["campaign", "folded_name"])]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def visible_to(cls, viewer: Viewer) -> "models.QuerySet[Dossier]":
        dossiers = viewer.campaign.dossiers.all()
        return dossiers if viewer.is_gm else dossiers.filter(Q(is_public=True) | confided_to(viewer))

    @property
    def is_closed(self) -> bool:
        return self.kind == self.Kind.THREAD and self.closed_at is not None

    @property
    def seat_ids(self) -> tuple[int, ...]:
        return seats_in(self.confided_to)
