"""Bringing one campaign back from a backup. It goes through a campaign file, so no other campaign is touched."""

import contextlib
from typing import IO

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from campaigns.models import Campaign, Seat, User
from core import files
from core.db import one_at_a_time
from transfer import backup, campaign_file

NAME_LENGTH = 60


def bring_back(opened: backup.Opened, slug: str, asker: User | None = None, key: str = "") -> Campaign:
    """Beside a campaign that has its address, it is a copy. It goes to its GMs' accounts, or else to the `asker`."""
    if old := Campaign.objects.using(opened.alias).filter(slug=slug).first():
        with opened.database.with_suffix(".json").open("w+b") as file:
            with files.writing(opened.database.parent):
                campaign_file.write(old, file)
            return _file_once(old, file, asker, key)
    known = ", ".join(line.slug for line in opened.contents().campaigns) or _("none")
    raise ValidationError(
        _("This backup has no campaign “%(slug)s”. It has: %(known)s.") % {"slug": slug, "known": known}
    )


@one_at_a_time("campaigns")
def _file_once(old: Campaign, file: IO[bytes], asker: User | None, key: str) -> Campaign:
    if key and (earlier := Campaign.objects.filter(creation_key=key).first()):
        return earlier
    owner = User.objects.filter(username=old.owner.username).first() if old.owner else None
    campaign = campaign_file.read(file, owner or asker)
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
    return campaign


def _give_its_links_back(old: Campaign, campaign: Campaign) -> None:
    """A campaign file leaves them out. With them, the phones and the screen carry on as if nothing had happened."""
    Campaign.objects.filter(pk=campaign.pk).update(invitation_token=old.invitation_token, screen_token=old.screen_token)
    for before, now in zip(old.seats.all(), campaign.seats.all(), strict=True):
        Seat.objects.filter(pk=now.pk).update(key=before.key, return_token=before.return_token)
