from collections.abc import Callable
from typing import Any

from asgiref.sync import iscoroutinefunction, markcoroutinefunction
from django.http import HttpRequest
from django.utils.decorators import sync_and_async_middleware

from core import problems


@sync_and_async_middleware
def api_addresses(get_response: Callable[[HttpRequest], Any]) -> Callable[[HttpRequest], Any]:
    """Building the API's schemas takes time and memory, which an installation that has no use for it never spends."""

    def middleware(request: HttpRequest) -> Any:
        if problems.are_wanted(request):
            request.urlconf = "api.v1.urls"  # type: ignore[attr-defined]
        return get_response(request)

    return markcoroutinefunction(middleware) if iscoroutinefunction(get_response) else middleware
