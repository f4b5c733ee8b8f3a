import contextlib
import functools
import io
import logging
import secrets
import zoneinfo
from collections.abc import Callable
from urllib.parse import urlsplit

from asgiref.sync import sync_to_async
from django.contrib.auth.views import redirect_to_login
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseNotAllowed
from django.middleware.csrf import get_token
from django.middleware.gzip import GZipMiddleware
from django.shortcuts import redirect
from django.urls import is_valid_path, reverse
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRedirect
from servestatic.middleware import ServeStaticMiddleware

from core.error_views import wrong_method
from core.errors import Answer, NotLoggedIn, TooMany
from core.http import is_htmx, previous_page, refusal
from core.keys import KEYS_MARK, draft_key

_COMPRESSED_ALREADY = ("font/", "image/jpeg", "image/webp", "image/png", "application/pdf")

logger = logging.getLogger(__name__)


def _database_fault(error: Exception) -> str:
    if "full" in str(error) or "No space" in str(error) or "disk I/O" in str(error):
        return _("The server's disk is full or failing, so this was not saved. Free some space, then try again.")
    if "locked" in str(error):
        return _("The database is busy, so nothing was done. Try again in a moment.")
    return _("The database does not answer. Try again in a moment: nothing will be counted twice.")


def _page_above(path: str) -> str:
    parts = path.strip("/").split("/")
    above = (f"/{'/'.join(parts[:end])}/" for end in range(len(parts) - 1, 0, -1))
    return next(filter(is_valid_path, above), "/")


class RefusalMiddleware(MiddlewareMixin):
    """Answers the exceptions that any view may raise, and words Django's empty 405."""

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        if not isinstance(response, HttpResponseNotAllowed):
            return response
        # Switching language asks again for the page's own address, which here only takes a POST.
        if request.method == "GET" and urlsplit(previous_page(request, "")).path.startswith(request.path):
            return redirect(_page_above(request.path))
        page = wrong_method(request)
        page["Allow"] = response["Allow"]
        return page

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponseBase | None:
        if isinstance(exception, Answer):
            return exception.response
        if isinstance(exception, TooMany):
            message = _("That is too many requests at once. Try again in %s s.") % exception.wait_seconds
            refused = refusal(request, [message], 429)
            refused["Retry-After"] = exception.wait_seconds
            return refused
        if isinstance(exception, OperationalError | InterfaceError):
            logger.error("Database: %s", exception)
            return refusal(request, [_database_fault(exception)], 503, offline=True)
        if not isinstance(exception, NotLoggedIn):
            return None
        if request.method == "GET" and not is_htmx(request):
            return redirect_to_login(request.get_full_path())
        # After logging in, go back to the page rather than to the address that it posted to.
        response = redirect_to_login(urlsplit(previous_page(request, "/")).path)
        return HttpResponseClientRedirect(response.url) if is_htmx(request) else response


_known_zones = functools.cache(zoneinfo.available_timezones)


class TimeZoneMiddleware(MiddlewareMixin):
    """Shows times in the zone that the browser left in a cookie."""

    def process_request(self, request: HttpRequest) -> HttpResponseBase | None:
        # A zone is a file. Checked first, since on Windows a name such as CON would open a device and wait.
        if (zone := request.COOKIES.get("zone")) and zone in _known_zones():
            timezone.activate(zone)
        else:
            timezone.deactivate()
        return None


class FormKeysMiddleware(MiddlewareMixin):
    """Lets forms work before the script has loaded, or without it."""

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        mark = KEYS_MARK.encode()
        if (
            isinstance(response, HttpResponse)
            and "text/html" in response.get("Content-Type", "")
            and mark in response.content
        ):
            values = {"csrfmiddlewaretoken": get_token(request), "key": secrets.token_hex(16)}
            fields = "".join(f'<input type="hidden" name="{name}" value="{value}">' for name, value in values.items())
            response.content = response.content.replace(mark, fields.encode())
        return response


class SavedDraftMiddleware(MiddlewareMixin):
    """Tells the next page that the draft which a form sent is saved: the answer was a redirect or a download."""

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        if not (key := draft_key(request)):
            return response
        goes_to = urlsplit(response.get("Location") or response.get("HX-Redirect", "")).path
        if goes_to not in ("", reverse("login")) or "attachment" in response.get("Content-Disposition", ""):
            response.set_cookie("saved_draft", key, samesite="Lax", secure=request.is_secure())
        return response


class CompressionMiddleware(GZipMiddleware):
    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        # Django compresses each piece of an asynchronous stream apart, and browsers stop reading after the first.
        if response.streaming or response.get("Content-Type", "").startswith(_COMPRESSED_ALREADY):
            return response
        return super().process_response(request, response)


class StaticFilesMiddleware:
    """ServeStatic's own is asynchronous, which would send every request back to the event loop half way."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response, self.files = get_response, ServeStaticMiddleware(sync_to_async(get_response)).files

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if (file := self.files.get(request.path_info)) is None:
            return self.get_response(request)
        found = file.get_response(request.method, request.META)
        with contextlib.closing(found.file or io.BytesIO()) as content:
            return HttpResponse(content.read(), status=found.status, headers=dict(found.headers))
