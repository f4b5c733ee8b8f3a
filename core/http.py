from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.utils.http import url_has_allowed_host_and_scheme


def is_htmx(request: HttpRequest) -> bool:
    return bool(getattr(request, "htmx", False))


def previous_page(request: HttpRequest, default: str) -> str:
    url = request.headers.get("HX-Current-URL") or request.headers.get("Referer", "")
    return url if url_has_allowed_host_and_scheme(url, request.get_host()) else default


def go_back(request: HttpRequest, default: str) -> HttpResponse:
    return HttpResponseRedirect(previous_page(request, default), status=303)


def refusal(request: HttpRequest, faults: list[str], status: int = 422, *, offline: bool = False) -> HttpResponse:
    """Says why nothing was done: in the page's alert under htmx, which keeps what was typed."""
    template = "core/refusal.html#faults" if is_htmx(request) else "core/refusal.html"
    # Without the request, the page does not ask the database who is logged in.
    response = render(None if offline else request, template, {"faults": faults}, status=status)
    response["X-Refusal"] = "true"
    return response
