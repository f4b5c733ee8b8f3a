from django.core.validators import MaxLengthValidator
from django.db import models
from django.db.models import Q

from campaigns.access import Viewer
from campaigns.models import Campaign, Seat
from characters.models import Character
from core.models import Row
from sessions.models import Mission
from sessions.models.log import confided_to, seats_in
from story.models.dossier import Dossier
from story.models.scene import TEXT_LENGTH

WHISPER_LENGTH = 500


class Showing(Row):
    """A passage, a dossier or an NPC, put before everybody or before some seats."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="showings")
    mission = models.ForeignKey(Mission, models.CASCADE, null=True, blank=True, related_name="showings")
    # That of its entry.
    sequence = models.PositiveIntegerField()
    # One of these three. A passage is kept as it was read, whatever becomes of its scene.
    text = models.TextField(blank=True, validators=[MaxLengthValidator(TEXT_LENGTH)])
    dossier = models.ForeignKey(Dossier, models.CASCADE, null=True, blank=True, related_name="showings")
    npc = models.ForeignKey(Character, models.CASCADE, null=True, blank=True, related_name="showings")
    # A `seat_list`. Empty, it is for everybody.
    confided_to = models.TextField(blank=True, default="")
    # It also leaves the screens when another is shown, or when the scene changes.
    is_taken_down = models.BooleanField(default=False)

    class Meta:
        ordering = ["sequence"]

    def __str__(self) -> str:
        return str(self.dossier or self.npc or self.text)

    @classmethod
    def visible_to(cls, viewer: Viewer) -> "models.QuerySet[Showing]":
        showings = viewer.campaign.showings.all()
        if viewer.is_gm:
            return showings
        known = Q(dossier=None) | Q(dossier__in=Dossier.visible_to(viewer))
        return showings.filter(known, Q(confided_to="") | confided_to(viewer))

    @property
    def seat_ids(self) -> tuple[int, ...]:
        return seats_in(self.confided_to)

    @property
    def is_still_known(self) -> bool:
        """Not if its dossier has been taken back from those who saw it."""
        if self.dossier is None or self.dossier.is_public:
            return True
        return bool(self.seat_ids) and set(self.seat_ids) <= set(self.dossier.seat_ids)


class Whisper(Row):
    """Between one seat and the GM. It stays before its reader until it is answered or put away."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="whispers")
    seat = models.ForeignKey(Seat, models.CASCADE, related_name="whispers")
    text = models.CharField(max_length=WHISPER_LENGTH)
    from_gm = models.BooleanField(default=False)
    is_read = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.text
