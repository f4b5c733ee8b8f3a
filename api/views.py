"""The page on which a GM lets other programs in."""

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from api.discord.views import section
from api.models import Token
from api.models.token import NAME_LENGTH
from campaigns.access import gm_or_404
from core.forms import Line, faults_of
from core.http import refusal
from core.keys import request_key


class TokenForm(forms.Form):
    name = Line(label=gettext_lazy("Name"), max_length=NAME_LENGTH)
    is_gm = forms.BooleanField(required=False)


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def connections(request: HttpRequest, slug: str) -> HttpResponse:
    """A new token is in the answer to the request that made it, and nowhere else."""
    viewer, secret = gm_or_404(request, slug), ""
    if request.method == "POST":
        if not (form := TokenForm(request.POST)).is_valid():
            return refusal(request, faults_of(form))
        try:
            secret = Token.issue(viewer, **form.cleaned_data, key=request_key(request))
        except ValidationError as error:
            return refusal(request, error.messages)
    tokens = Token.objects.filter(campaign=viewer.campaign).select_related("maker")
    address = request.build_absolute_uri(f"/api/v1/campaigns/{slug}")
    context = {"tokens": tokens, "secret": secret, "address": address, "reference": "/api/v1/docs"}
    return render(request, "api/connections.html", context | {"discord": section(viewer.campaign)})


@require_POST
def revoke(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    campaign = gm_or_404(request, slug).campaign
    Token.objects.filter(campaign=campaign, pk=pk).delete()
    campaign.announce()  # Its streams end.
    return redirect("connections", slug)
