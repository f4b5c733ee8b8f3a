"""How much one account or campaign may add, far above what a table uses.

Only adding is refused. What is stored always opens, and a campaign file or a backup comes in whatever it holds.
"""

from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Sum
from django.db.models.functions import Length
from django.template.defaultfilters import filesizeformat
from django.utils.translation import gettext as _

from campaigns.models import User
from core.files import MEGABYTE

CAMPAIGNS = 200
CHARACTERS = 10_000
# Together, and in base 64, they leave room for a long log in a campaign file of the size that the page takes.
PICTURES, PORTRAITS = 500 * MEGABYTE, 100 * MEGABYTE


def check_campaign(owner: User) -> None:
    if owner.campaigns.count() >= CAMPAIGNS:
        raise ValidationError(
            _("An account owns %s campaigns at most. Export one and delete it, or hand it over.") % CAMPAIGNS
        )


def check_character(new: Any) -> None:
    if type(new).objects.filter(campaign=new.campaign_id).count() >= CHARACTERS:
        raise ValidationError(
            _("A campaign holds %s characters and NPCs at most. Shred some files, or open another campaign.")
            % CHARACTERS
        )


def check_picture(new: Any) -> None:
    if _size_with(new) > PICTURES:
        raise ValidationError(
            _("A campaign holds %s of pictures at most. Take some off their dossiers first.") % filesizeformat(PICTURES)
        )


def check_portrait(new: Any) -> None:
    if _size_with(new) > PORTRAITS:
        raise ValidationError(
            _("A campaign holds %s of portraits at most, earlier ones included.") % filesizeformat(PORTRAITS)
        )


def _size_with(new: Any) -> int:
    stored = type(new).objects.filter(campaign=new.campaign_id).aggregate(size=Sum(Length("jpeg"), default=0))
    return int(stored["size"]) + len(new.jpeg)
