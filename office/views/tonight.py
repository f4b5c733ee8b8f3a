"""From nothing to a ready mission under way, in one request."""

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from campaigns.access import Role, Viewer, user_or_log_in
from campaigns.models.campaign import NAME_LENGTH
from core import limits
from core.errors import Refusal
from core.forms import faults_of
from core.http import refusal
from core.keys import request_key
from office.views.campaigns import open_campaign
from sessions.engine.declaration import execute
from transfer import ready


class TonightForm(forms.Form):
    mission = forms.ChoiceField(
        label=gettext_lazy("Mission"), choices=lambda: [(one.key, "") for one in ready.missions()]
    )
    players = forms.TypedChoiceField(
        label=gettext_lazy("Players"), choices=[(size, size) for size in ready.SQUAD_SIZES], coerce=int
    )


@require_POST
def start(request: HttpRequest) -> HttpResponse:
    """A new campaign with a rolled squad, whose characters players may pick as they join."""
    user, form = user_or_log_in(request), TonightForm(request.POST)
    if not form.is_valid():
        return refusal(request, faults_of(form))
    limits.PRINTS.spend(limits.person(request))  # Reading the pictures costs as much as a PDF.
    mission, players = ready.find(form.cleaned_data["mission"]), form.cleaned_data["players"]
    assert mission

    def key(step: str) -> str:
        """A request that is sent again goes on from the step that it had reached."""
        return f"{sent[:56]}-{step}" if (sent := request_key(request)) else ""

    try:
        viewer = Viewer(open_campaign(user, mission.title[:NAME_LENGTH], key("open")), Role.OWNER, user_id=user.pk)
        draft = mission.file(viewer, key("file"))
        execute(viewer, "roll-squad", {"number": players, "offer": True}, key("squad"))
        execute(viewer, "start-scenario", {"draft": draft.pk}, key("start"))
    except Refusal as refused:
        return refusal(request, refused.messages, refused.status, code=refused.code)
    except ValidationError as error:
        return refusal(request, error.messages)
    return redirect("play:table", viewer.campaign.slug)
