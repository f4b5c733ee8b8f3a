import functools
import itertools
import json
import secrets
from typing import TYPE_CHECKING, Any

import pydantic
from django.contrib.auth.models import AbstractUser
from django.core.exceptions import ValidationError
from django.core.validators import MaxLengthValidator
from django.db import models, transaction
from django.urls import reverse
from django.utils.translation import gettext as _

from campaigns.house import HouseRules
from core import catalogues, live
from core.db import one_at_a_time
from core.text import slug

if TYPE_CHECKING:
    from campaigns.models.seat import Seat

DEMO_SLUG = "demo"
NAME_LENGTH = 60
NOTES_LENGTH = 10_000


def new_token() -> str:
    return secrets.token_urlsafe(24)


def notes_field() -> "models.TextField[str, str]":
    """For the GM's eyes. The template tag `gm_notes` is what shows them."""
    return models.TextField(blank=True, validators=[MaxLengthValidator(NOTES_LENGTH)])


class User(AbstractUser):
    is_demo = models.BooleanField(default=False)

    @property
    def all_campaigns(self) -> "models.QuerySet[Campaign]":
        return Campaign.objects.filter(models.Q(owner=self) | models.Q(pk__in=self.shared_campaigns.all()))

    def end_open_pages(self) -> None:
        """After a change of password: pages left open elsewhere then learn that their log-in has ended."""
        for campaign in self.all_campaigns:
            campaign.announce()

    @classmethod
    def named(cls, name: str) -> "models.QuerySet[User]":
        """Whatever the case, which phones change. The exact spelling wins: old accounts may differ by case alone."""
        # In Python, because SQLite ignores case for ASCII letters only.
        typed, names = cls.normalize_username(name), cls.objects.values_list("username", flat=True)
        alike = [one for one in names if one.casefold() == typed.casefold()]
        return User.objects.filter(username__in=[typed] if typed in alike else alike).order_by("pk")

    @classmethod
    def first_gm(cls) -> "User | None":
        return User.objects.filter(is_demo=False).order_by("pk").first()

    @classmethod
    def has_first_gm(cls) -> bool:
        return cls.objects.filter(is_demo=False).exists()


class CampaignManager(models.Manager["Campaign"]):
    def get_queryset(self) -> "models.QuerySet[Campaign]":
        return super().get_queryset().filter(is_hidden=False)


class Campaign(models.Model):
    # None: imported before anybody had an account. The first GM gets it.
    owner = models.ForeignKey(User, models.CASCADE, null=True, blank=True, related_name="campaigns")
    co_gms = models.ManyToManyField(User, related_name="shared_campaigns", blank=True)
    name = models.CharField(max_length=NAME_LENGTH)
    slug = models.SlugField(max_length=70, unique=True, blank=True)
    house_settings = models.JSONField(default=dict, blank=True)
    gm_notes = notes_field()
    invitation_token = models.CharField(max_length=43, default=new_token, unique=True)
    screen_token = models.CharField(max_length=43, default=new_token, unique=True)
    # The invitation's token that the GM put on the room's screen. Renewing the invitation takes it off.
    shown_invitation = models.CharField(max_length=43, blank=True, editable=False)
    is_archived = models.BooleanField(default=False)
    # The invitation then seats nobody.
    is_door_closed = models.BooleanField(default=False)
    players_see_odds = models.BooleanField(default=False)
    # The pause card is up on every screen. Who raised it is stored nowhere.
    is_paused = models.BooleanField(default=False)
    # Kept by `api`: its Discord webhook was switched off, which the GM's pages say.
    has_lost_discord = models.BooleanField(default=False, editable=False)
    # Kept by `sessions`: true exactly when no mission is running.
    in_realms = models.BooleanField(default=True)
    # The request that created it: a double tap makes one campaign.
    creation_key = models.CharField(max_length=64, blank=True, editable=False)
    # The translations from which its log's search texts were made. See `sessions.engine.search`.
    search_version = models.CharField(max_length=16, default=catalogues.fingerprint, editable=False)
    # It is being imported or erased. See `campaigns.batches`.
    is_hidden = models.BooleanField(default=False, editable=False)

    objects = CampaignManager()

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        with one_at_a_time("campaigns") if self._state.adding else transaction.atomic():
            self.slug = self.slug or self._free_slug()
            self.full_clean(exclude=["owner"], validate_unique=False)
            super().save(*args, **kwargs)

    def get_absolute_url(self) -> str:
        return reverse("campaign", args=[self.slug])

    @staticmethod
    def out_of_sight() -> dict[str, Any]:
        """The columns that hide a campaign. Its slug and tokens become random, so that another can take them."""
        unique = {name: new_token() for name in ("slug", "invitation_token", "screen_token")}
        return {"is_hidden": True, "owner_id": None, **unique}

    def clean(self) -> None:
        try:
            HouseRules.model_validate(self.house_settings)
        except pydantic.ValidationError as error:
            settings = sorted({str(fault["loc"][0]) for fault in error.errors() if fault["loc"]})
            raise ValidationError(_("These house settings are not valid: %s.") % ", ".join(settings)) from error

    @property
    def house(self) -> HouseRules:
        return _parsed(json.dumps(self.house_settings)) if self.house_settings else _DEFAULT_RULES

    @property
    def present_seats(self) -> "models.QuerySet[Seat]":
        return self.seats.filter(is_removed=False)

    @property
    def invitation_path(self) -> str:
        return reverse("join", args=[self.invitation_token])

    @property
    def screen_invitation(self) -> str:
        """The invitation's path, while the room's screen shows it."""
        is_asked = self.shown_invitation == self.invitation_token
        return self.invitation_path if is_asked and not (self.is_door_closed or self.is_archived) else ""

    @property
    def screen_path(self) -> str:
        return reverse("screen", args=[self.screen_token])

    @property
    def topic(self) -> str:
        return f"campaign-{self.pk}"

    def announce(self) -> None:
        """Has the live pages show the campaign anew."""
        live.publish(self.topic)

    def _free_slug(self) -> str:
        stem = slug(self.name)[:60].rstrip("-") or "campagne"
        taken = {DEMO_SLUG, *Campaign.objects.filter(slug__startswith=stem).values_list("slug", flat=True)}
        candidates = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
        return next(candidate for candidate in candidates if candidate not in taken)


_DEFAULT_RULES = HouseRules()
_parsed = functools.lru_cache(maxsize=256)(HouseRules.model_validate_json)
