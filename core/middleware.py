import zoneinfo
from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

from django.contrib.auth import middleware
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponseBase
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin
from django_htmx.http import HttpResponseClientRedirect

from core.http import is_htmx, previous_page


class LoginRequiredMiddleware(middleware.LoginRequiredMiddleware):
    def handle_no_permission(self, request: HttpRequest, view_func: Callable[..., Any]) -> Any:
        if request.method == "GET" and not is_htmx(request):
            return super().handle_no_permission(request, view_func)
        # After logging in, go back to the page rather than to the address that it posted to.
        response = redirect_to_login(urlsplit(previous_page(request, "/")).path)
        return HttpResponseClientRedirect(response.url) if is_htmx(request) else response


class TimeZoneMiddleware(MiddlewareMixin):
    """Shows times in the zone that the browser left in a cookie."""

    def process_request(self, request: HttpRequest) -> HttpResponseBase | None:
        try:
            timezone.activate(request.COOKIES["zone"])
        except (KeyError, ValueError, OSError, zoneinfo.ZoneInfoNotFoundError):
            timezone.deactivate()
        return None
