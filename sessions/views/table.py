from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from campaigns.access import viewer_or_404
from core.forms import faults_of
from sessions import forms
from sessions.forecast import forecast
from sessions.table import Table


@require_safe
def table(request: HttpRequest, slug: str) -> HttpResponse:
    state = Table(viewer_or_404(request, slug))
    context: dict[str, Any] = {"campaign": state.campaign, "table": state}
    if state.mission and not state.action:
        in_combat = bool(state.encounter) and "plain" not in request.GET
        choices = state.next_round if in_combat else state.next_action
        context |= {"in_combat": in_combat, "choices": choices, "forecast": forecast(state, choices)}
    return render(request, "sessions/table.html", context)


@require_safe
def odds(request: HttpRequest, slug: str) -> HttpResponse:
    state = Table(viewer_or_404(request, slug))
    form_class = forms.RoundForm if "npc_characteristic" in request.GET else forms.ThrowForm
    form = form_class(state.campaign, request.GET)
    if state.mission and form.is_valid():
        return render(request, "sessions/table/forecast.html", {"forecast": forecast(state, form.cleaned_data)})
    return render(request, "core/refusal.html#faults", {"faults": faults_of(form)})
