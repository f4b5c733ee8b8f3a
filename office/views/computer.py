from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from campaigns.access import user_at_the_computer
from core.phones import Vantage, gate
from core.tunnel import tunnel


@require_safe
@never_cache
def computer(request: HttpRequest) -> HttpResponse:
    user_at_the_computer(request)
    reach = Vantage.of(request).local_reach
    context = {
        "folder": settings.DATA_DIR,
        "reach": reach,
        "tunnel": tunnel,
        "may_switch": gate.is_attended and reach.may_switch,
        "port": str(request.get_port()),
    }
    return render(request, "office/computer.html", context)
