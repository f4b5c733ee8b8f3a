from collections.abc import Callable

from django.http import HttpRequest, HttpResponseBase

from core import problems

View = Callable[[HttpRequest], HttpResponseBase]


def api_addresses(get_response: View) -> View:
    """Building the API's schemas takes time and memory, which an installation that has no use for it never spends."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if problems.are_wanted(request):
            request.urlconf = "api.v1.urls"  # type: ignore[attr-defined]
        return get_response(request)

    return middleware
