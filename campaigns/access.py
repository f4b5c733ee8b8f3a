"""The one way into a campaign, for pages and for commands."""

from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from campaigns.models import Campaign


@dataclass(frozen=True)
class Viewer:
    """Who is looking. Each model's `visible_to(viewer)` decides what they get."""

    campaign: Campaign
    is_gm: bool


def viewer_or_404(request: HttpRequest, slug: str) -> Viewer:
    return Viewer(get_object_or_404(Campaign, slug=slug, owner_id=request.user.pk), is_gm=True)


def viewer_for_command(slug: str) -> Viewer:
    if campaign := Campaign.objects.filter(slug=slug).first():
        return Viewer(campaign, is_gm=True)
    known = ", ".join(Campaign.objects.values_list("slug", flat=True)) or _("none")
    raise ValidationError(
        _("There is no campaign “%(slug)s”. Campaigns here: %(known)s.") % {"slug": slug, "known": known}
    )
