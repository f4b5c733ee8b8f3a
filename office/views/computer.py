from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from campaigns.access import user_at_the_computer
from core.phones import Vantage


@require_safe
@never_cache
def computer(request: HttpRequest) -> HttpResponse:
    user_at_the_computer(request)
    context = {"folder": settings.DATA_DIR, "reach": Vantage.of(request).reach}
    return render(request, "office/computer.html", context)
