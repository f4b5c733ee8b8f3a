"""Discord's section of the “Connections” page."""

from typing import Any

from django import forms
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from api.discord import addresses, setup
from api.models import Subject, Webhook
from campaigns.access import gm_or_404
from campaigns.models import Campaign
from core import limits
from core.forms import faults_of
from core.http import refusal


class WebhookForm(forms.Form):
    address = forms.CharField(required=False, validators=[addresses.check_discords])
    subjects = forms.MultipleChoiceField(choices=Subject.choices, required=False)
    language = forms.ChoiceField(choices=settings.LANGUAGES, required=False)


def section(campaign: Campaign) -> dict[str, Any]:
    """What its template shows, which is never the address."""
    webhook = Webhook.objects.filter(campaign=campaign).first() or Webhook(language=translation.get_language())
    return {
        "is_on": bool(webhook.address),
        "is_off": bool(webhook.pk and not webhook.address),
        "has_its_maker": setup.has_its_maker(webhook),
        "is_testing": bool(webhook.pk) and webhook.messages.filter(sequence=None).exists(),
        "is_held_up": bool(webhook.failures) and webhook.messages.filter(is_due=True).exists(),
        "subjects": [(one.value, one.label, one in webhook.subjects) for one in Subject],
        "languages": settings.LANGUAGES,
        **{name: getattr(webhook, name) for name in ("language", "sent_at", "refused_at", "refused_status")},
    }


@require_POST
def save(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = gm_or_404(request, slug)
    if not (form := WebhookForm(request.POST)).is_valid():
        return refusal(request, faults_of(form))
    if form.cleaned_data["address"]:
        limits.DISCORD_TESTS.spend(viewer.user_id)
    elif not Webhook.objects.filter(campaign=viewer.campaign).exclude(address="").exists():
        return refusal(request, [_("Paste the webhook's address first.")])
    setup.connect(viewer, **form.cleaned_data)
    return redirect(reverse("connections", args=[slug], query={"saved": 1}))


@require_POST
def test(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = gm_or_404(request, slug)
    limits.DISCORD_TESTS.spend(viewer.user_id)
    setup.test(viewer.campaign)
    return redirect("connections", slug)


@require_POST
def disconnect(request: HttpRequest, slug: str) -> HttpResponse:
    setup.disconnect(gm_or_404(request, slug).campaign)
    return redirect("connections", slug)
