"""Bringing one campaign back from a backup. It goes through a campaign file, so no other campaign is touched."""

import contextlib
from functools import partial

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from campaigns.models import Campaign, Seat, User
from campaigns.models.campaign import NAME_LENGTH
from core import files
from core.jobs import Tell, part, silently
from transfer import backup, campaign_file, campaign_import


class _AlreadyBack(Exception):
    """The same request, sent twice, got there first."""


def bring_back(
    opened: backup.Opened, slug: str, asker: User | None = None, key: str = "", tell: Tell = silently
) -> Campaign:
    """As a copy, if its address is taken. It goes to its owner's account or, if that is gone, to the `asker`."""
    old = Campaign.objects.using(opened.alias).filter(slug=slug).first()
    if old is None:
        known = ", ".join(line.slug for line in opened.contents().campaigns) or _("none")
        raise ValidationError(
            _("This backup has no campaign “%(slug)s”. It has: %(known)s.") % {"slug": slug, "known": known}
        )
    owner = User.objects.filter(username=old.owner.username).first() if old.owner else None
    try:
        _check_once(key)
        with opened.database.with_suffix(".json").open("w+b") as file:
            with files.writing(opened.database.parent):
                campaign_file.write(old, file, part(tell, 0, 0.2))
            on_arrival = partial(_on_arrival, old, key)
            return campaign_import.read(file, owner or asker, part(tell, 0.2, 1), on_arrival=on_arrival)
    except _AlreadyBack:
        return Campaign.objects.filter(creation_key=key)[0]


def _check_once(key: str) -> None:
    if key and Campaign.objects.filter(creation_key=key).exists():
        raise _AlreadyBack


def _on_arrival(old: Campaign, key: str, campaign: Campaign) -> None:
    _check_once(key)
    campaign.creation_key = key
    if campaign.slug == old.slug:
        co_gms = User.objects.filter(username__in=list(old.co_gms.values_list("username", flat=True)))
        campaign.co_gms.set(co_gms.exclude(pk=campaign.owner_id or 0))
        with contextlib.suppress(IntegrityError), transaction.atomic():  # A campaign that is here may have them.
            _give_its_links_back(old, campaign)
    else:
        suffix = f" ({_('copy')})"
        campaign.name = old.name[: NAME_LENGTH - len(suffix)] + suffix
    campaign.save(update_fields=["creation_key", "name"])
    campaign.refresh_from_db()


def _give_its_links_back(old: Campaign, campaign: Campaign) -> None:
    """A campaign file leaves them out. With them, the phones and the screen carry on as if nothing had happened."""
    Campaign.objects.filter(pk=campaign.pk).update(invitation_token=old.invitation_token, screen_token=old.screen_token)
    for before, now in zip(old.seats.all(), campaign.seats.all(), strict=True):
        Seat.objects.filter(pk=now.pk).update(key=before.key, return_token=before.return_token)
