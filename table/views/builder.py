"""The pages that make and edit sheets."""

import json
from random import SystemRandom
from typing import Any

from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from campaigns.access import Viewer, gm_or_404, viewer_or_404
from campaigns.models import Campaign
from campaigns.words import Secondary
from characters import address, bringing, faces, forms
from characters.models import Character, Status, portrait
from characters.views import character_or_404
from core import files
from core.errors import Answer, Conflict, Refusal, Unchanged
from core.forms import Seen, faults_of
from core.http import refusal
from core.keys import request_key
from core.templatetags.ui import as_id
from sessions.engine.declaration import execute
from sessions.models import Reinforcement

# In the browser's session: whom "Then make another" has just saved, for the next form to say once.
ENLISTED = "enlisted"


def show(request: HttpRequest, form: forms.SheetForm, faults: list[str], template: str, **context: Any) -> HttpResponse:
    return render(request, template, context | {"form": form, "faults": faults}, status=422 if faults else 200)


def _page(request: HttpRequest, form: forms.SheetForm, *, checked: bool, **context: Any) -> HttpResponse:
    return show(request, form, faults_of(form) if checked else [], "table/builder.html", action=request.path, **context)


def posted(request: HttpRequest) -> dict[str, Any]:
    return request.POST.dict() | {"gear": request.POST.getlist("gear")}


def carried_by(request: HttpRequest) -> dict[str, Any]:
    """The character in the request's address, if there is one."""
    try:
        return address.read(request.META.get("QUERY_STRING", ""))
    except ValidationError as error:
        context = {"title": _("This character cannot be read"), "faults": error.messages}
        context["advice"] = _("Ask for its address again, and copy all of it.")
        status = 414 if isinstance(error, address.TooLong) else 400
        raise Answer(render(request, "core/error.html", context, status=status)) from None


def _destinations(campaign: Campaign) -> dict[str, str]:
    """Where a new character can go, with the label of each. The first is the default."""
    granted = Reinforcement.objects.filter(mission__campaign=campaign, status=Reinforcement.Status.GRANTED)
    found = {
        f"request-{request.pk}": _("Replaces %s") % request.death.character.name
        for request in granted.select_related("death__character")
    }
    if campaign.in_realms:
        found["squad"] = _("Joins the squad")
    return found | {"reserve": _("Waits in the reserve")}


def _made(request: HttpRequest, viewer: Viewer, form: forms.SheetForm, move: str, **more: object) -> bool:
    """Makes the move from what was posted. If that fails, the form says why."""
    if not form.is_valid():
        return False
    data = request.POST.copy()
    for name, value in more.items():
        data[name] = str(value)
    try:
        execute(viewer, move, data, request_key(request))
    except Unchanged:
        pass
    except Conflict:
        raise
    except Refusal as refused:
        form.add_error(None, refused.messages)
    return not form.errors


def new_character(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = viewer_or_404(request, slug)
    campaign, house = viewer.campaign, viewer.campaign.house
    form_class = forms.BuilderForm if viewer.is_gm else forms.PlayersBuilderForm
    context: dict[str, Any] = {"is_new": True, "pasting": forms.AddressForm(), "brought": request.POST.get("brought")}
    if viewer.is_gm:
        destinations = _destinations(campaign)
        asked = request.POST.get("to") or request.GET.get("to") or next(iter(destinations))
        context |= {"destinations": destinations, "destination": asked if asked in destinations else "reserve"}

    def blank() -> HttpResponse:
        if viewer.seat and (ready := viewer.seat.characters.filter(status=Status.RESERVE).first()):
            return redirect(ready)
        # Not random, so that a page loaded again shows the same face.
        face = faces.of_name(" ".join(map(str, [viewer.seat, *Character.visible_to(viewer)])))
        form = form_class(house, initial={"player": request.GET.get("player", ""), "face": face})
        return _page(request, form, checked=False, enlisted=request.session.pop(ENLISTED, ""), **context)

    if request.method != "POST":
        if not address.holds_a_character(values := carried_by(request)):
            return blank()
        brought, differences = bringing.bring(viewer, values)
        context |= {"brought": as_id(str(values)), "differences": differences, "has_just_come": True}
        return _page(request, brought, checked=True, **context)
    if "address" in request.POST:
        context["pasting"] = pasting = forms.AddressForm(request.POST)
        if not pasting.is_valid():
            return blank()
        to = f"to={context['destination']}&" if viewer.is_gm else ""
        return redirect(f"{request.path}?{to}{pasting.cleaned_data['address']}")
    if "roll" in request.POST:
        typed = posted(request)
        others = list(Character.visible_to(viewer) | Character.on_offer(campaign))
        rolled = forms.rolled(house, typed, others, SystemRandom(), part=request.POST["roll"])
        return _page(request, form_class(house, initial=typed | rolled), checked=False, **context)
    form = form_class(house, request.POST)
    if not viewer.is_gm:
        if _made(request, viewer, form, "recruit-own"):
            return redirect("play:phone", slug)
    elif _made(request, viewer, form, "recruit", to=asked):
        return _after_recruiting(request, campaign, context["destination"], form.cleaned_data["name"])
    return _page(request, form, checked=True, **context)


def _after_recruiting(request: HttpRequest, campaign: Campaign, destination: str, name: str) -> HttpResponse:
    if "again" in request.POST:
        request.session[ENLISTED] = name
        return redirect(f"{request.path}?to={destination}")
    if not campaign.in_realms:
        return redirect("play:table", campaign.slug)
    return redirect("campaign" if destination == "squad" else "play:files", campaign.slug)


def new_npc(request: HttpRequest, slug: str) -> HttpResponse:
    viewer, data = gm_or_404(request, slug), request.POST if request.method == "POST" else None
    form = forms.NpcBuilderForm(viewer.campaign.house, data, initial={"in_bestiary": "bestiary" in request.GET})
    if _made(request, viewer, form, "create-npcs"):
        return redirect("play:files", slug)
    return _page(request, form, checked=form.is_bound)


def _own_or_404(viewer: Viewer, pk: int) -> Character:
    character = character_or_404(viewer, pk)
    if not viewer.controls(character):
        raise Http404
    return character


def edit(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    viewer = viewer_or_404(request, slug)
    character = _own_or_404(viewer, pk)
    form_class, move = (
        (forms.NpcSheetForm, "edit-npc") if character.is_npc else (forms.PlayerSheetForm, "edit-character")
    )
    seen = {column: getattr(character, column) for column in [*form_class.base_fields, *Secondary.values]}
    form = form_class(viewer.campaign.house, request.POST if request.method == "POST" else None, initial=dict(seen))
    if character.is_npc and not character.effect:  # Words left over from a power that was taken away.
        form.initial["power_text"] = ""
    form.awarded_points = character.awarded_points
    seen |= Seen().clean(request.POST.get("seen"))
    try:
        if _made(request, viewer, form, move, character=pk, seen=json.dumps(seen)):
            return redirect(character)
    except Conflict as conflict:
        conflict.show_on(form)
        seen |= conflict.theirs
    return _page(request, form, checked=form.is_bound, character=character, seen=json.dumps(seen))


@require_POST
def set_portrait(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    viewer = viewer_or_404(request, slug)
    character = _own_or_404(viewer, pk)
    try:
        jpeg = None if "remove" in request.POST else portrait.to_jpeg(files.uploaded(request, portrait.MAX_SIZE))
        execute(viewer, "portrait", {"character": pk, "jpeg": jpeg}, request_key(request))
    except ValidationError as error:
        return refusal(request, error.messages)
    return redirect(character)
