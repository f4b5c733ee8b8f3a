import hashlib
import secrets
import time
from datetime import UTC, datetime
from typing import Any, Self

from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import Case, F, Q, When
from django.db.models.signals import m2m_changed
from django.dispatch import receiver
from django.utils import timezone
from django.utils.translation import gettext as _

from campaigns.access import Role, Viewer, gm_role
from campaigns.models import Campaign, User
from core.db import one_at_a_time
from core.errors import TooMany

PREFIX = "trash_"
NAME_LENGTH = 50
MAX_TOKENS = 50
REQUESTS_A_MINUTE = 600


def _digest(secret: str) -> str:
    """The secret is 256 random bits, so a quick hash is enough."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


class Token(models.Model):
    """Lets a program into one campaign."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+")
    # For a token made by the command: whoever owned the campaign then, if anybody did.
    maker = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    name = models.CharField(max_length=NAME_LENGTH)
    # It then sees and plays as the GM. Otherwise it reads what every player may see.
    is_gm = models.BooleanField(default=False)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)
    creation_key = models.CharField(max_length=64, blank=True)
    # Its rate limit is counted here, where every worker sees it: the last minute in which it was used, from 1970.
    minute = models.PositiveIntegerField(default=0)
    requests = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def issue(cls, viewer: Viewer, name: str, *, is_gm: bool, key: str = "") -> str:
        """Returns the secret, which is stored nowhere."""
        secret, others = PREFIX + secrets.token_urlsafe(32), cls.objects.filter(campaign=viewer.campaign)
        with one_at_a_time("tokens"):
            if key and others.filter(creation_key=key).exists():
                raise ValidationError(
                    _("That token is already made, and is shown only once. If it is lost, make another.")
                )
            if others.count() >= MAX_TOKENS:
                raise ValidationError(_("A campaign has at most %s tokens. Revoke one first.") % MAX_TOKENS)
            values = {"name": name, "is_gm": is_gm, "digest": _digest(secret), "creation_key": key}
            others.create(campaign=viewer.campaign, maker_id=viewer.user_id, **values)
        return secret

    @classmethod
    def of_secret(cls, secret: str) -> Self | None:
        return cls.of_digest(_digest(secret))

    @classmethod
    def of_digest(cls, digest: str) -> Self | None:
        return cls.objects.select_related("campaign", "maker").filter(digest=digest).first()

    @property
    def used_at(self) -> datetime | None:
        return datetime.fromtimestamp(60 * self.minute, UTC) if self.minute else None

    def viewer(self) -> Viewer | None:
        """None once its maker has lost their access, or its campaign is being erased."""
        role: Role | None = Role.OWNER
        if self.maker:
            role = gm_role(self.campaign, self.maker.pk) if self.maker.is_active else None
        if role is None or self.campaign.is_hidden:
            return None
        return Viewer(self.campaign, role, user_id=self.maker_id) if self.is_gm else Viewer(self.campaign, Role.PLAYER)

    def spend(self) -> None:
        minute, elapsed = divmod(int(time.time()), 60)
        has_some_left = Token.objects.filter(~Q(minute=minute) | Q(requests__lt=REQUESTS_A_MINUTE), pk=self.pk)
        if not has_some_left.update(
            requests=Case(When(minute=minute, then=F("requests") + 1), default=1), minute=minute
        ):
            raise TooMany(60 - elapsed)


@receiver(m2m_changed, sender=Campaign.co_gms.through)
def _drop_those_of_former_gms(instance: Campaign | User, action: str, **_signal: Any) -> None:
    """Or they would work again if their maker came back."""
    if action in ("post_remove", "post_clear"):
        theirs = Token.objects.filter(**{"campaign" if isinstance(instance, Campaign) else "maker": instance})
        for token in theirs.select_related("campaign", "maker"):
            if token.viewer() is None:
                token.delete()
