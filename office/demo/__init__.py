"""A sample campaign, played through the same moves as the pages."""

import secrets
from itertools import chain, count
from random import Random

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from campaigns.models import DEMO_SLUG, Campaign, User
from office.demo import scenario
from office.demo.game_master import GameMaster
from office.demo.stories import plots


@transaction.atomic
def install(*, seed: int, rolls: int) -> dict[str, str]:
    """Replaces an earlier demo, and returns how to log in."""
    if Campaign.objects.filter(slug=DEMO_SLUG).exclude(owner__is_demo=True).exists():
        raise ValidationError(_("A real campaign already has the address “demo”. It was left alone."))
    Campaign.objects.filter(slug=DEMO_SLUG).delete()
    user = User.objects.filter(is_demo=True).first() or User(username=_free_username(), is_demo=True)
    password = secrets.token_hex(6)
    user.set_password(password)
    user.save()
    campaign = Campaign.objects.create(owner=user, slug=DEMO_SLUG, name=_("The 13th Expendable Squad"))
    gm = GameMaster(campaign, Random(seed))
    gm.play(rolls)
    gm.equip()
    scenario.play(gm, scenario.write(gm, plots()[-1]))
    return {
        "campaign": campaign.slug,
        "username": user.username,
        "password": password,
        "invitation": campaign.invitation_path,
    }


def _free_username() -> str:
    names = chain(["demo"], (f"demo{number}" for number in count(2)))
    return next(name for name in names if not User.objects.filter(username__iexact=name).exists())
