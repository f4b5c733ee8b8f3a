"""The buttons that let other devices reach the server."""

from collections.abc import Collection, Iterator

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from campaigns.access import user_at_the_computer
from core import limits, live, regions
from core.errors import Answer
from core.http import go_back, refusal
from core.phones import Vantage, gate
from core.tunnel import read_origin, tunnel


def _check_may_switch(request: HttpRequest) -> None:
    limits.WRITES.spend(user_at_the_computer(request).pk)
    if not gate.is_attended or not Vantage.of(request).reach.may_switch:
        raise Answer(refusal(request, [_("The way in which this server was started decides who can reach it.")]))


@require_POST
def switch(request: HttpRequest) -> HttpResponse:
    _check_may_switch(request)
    gate.switch(is_allowed=bool(request.POST.get("allow")))
    return go_back(request, reverse("home"))


@require_POST
def switch_tunnel(request: HttpRequest) -> HttpResponse:
    _check_may_switch(request)
    try:
        tunnel.switch("" if request.POST.get("stop") else read_origin(request.POST.get("address", "")))
    except ValidationError as error:
        return refusal(request, error.messages)
    return go_back(request, reverse("home"))


def _render(tickets: Collection[tuple[Vantage, str]]) -> Iterator[tuple[tuple[Vantage, str], regions.Rendered]]:
    for vantage, language in tickets:
        with translation.override(language):
            page = regions.render(
                regions.region(regions.MAIN, "core/phones.html#with_address", reach=vantage.local_reach),
                regions.region("tunnel", "core/tunnel.html", origin=tunnel.origin, is_reached=tunnel.is_reached),
            )
        yield (vantage, language), page


@require_safe
def stream(request: HttpRequest) -> HttpResponseBase:
    """For a page that has no stream of its own."""
    user_at_the_computer(request)
    return live.stream(request, "phones", (Vantage.of(request), translation.get_language()), _render)
