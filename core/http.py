from typing import TypeVar

from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRedirect

from core import problems

M = TypeVar("M", bound=Model)
LATEST_SHOWN = 18


def is_htmx(request: HttpRequest) -> bool:
    return bool(getattr(request, "htmx", False))


def previous_page(request: HttpRequest, default: str) -> str:
    url = request.headers.get("HX-Current-URL") or request.headers.get("Referer", "")
    return url if url_has_allowed_host_and_scheme(url, request.get_host()) else default


def go_to(request: HttpRequest, url: str) -> HttpResponse:
    """To another page, which the browser loads whole."""
    return HttpResponseClientRedirect(url) if is_htmx(request) else HttpResponseRedirect(url, status=303)


def go_back(request: HttpRequest, default: str) -> HttpResponse:
    return HttpResponseRedirect(previous_page(request, default), status=303)


def error_page(request: HttpRequest, status: int, title: str, advice: str, *, offline: bool = False) -> HttpResponse:
    """An `offline` page does not ask the database who is logged in."""
    if problems.are_wanted(request):
        return problems.problem(status, f"{title}.")
    return render(None if offline else request, "core/error.html", {"title": title, "advice": advice}, status=status)


def refusal(
    request: HttpRequest, faults: list[str], status: int = 422, *, offline: bool = False, code: str = ""
) -> HttpResponse:
    """Says why nothing was done: in the page's alert under htmx, which keeps what was typed."""
    if problems.are_wanted(request):
        return problems.problem(status, " ".join(faults), code)
    template = "core/error.html#faults" if is_htmx(request) else "core/error.html"
    advice = _("Your browser's Back button returns to the page, with what you typed.")
    context = {"title": _("Nothing was done"), "faults": faults, "advice": advice}
    response = render(None if offline else request, template, context, status=status)
    response["X-Refusal"] = code or "refused"
    return response


def latest_unless_all(request: HttpRequest, rows: QuerySet[M]) -> tuple[list[M], int]:
    """Of a list that keeps growing: its first rows, unless the address has `?all`, and how many are left out."""
    if "all" in request.GET:
        return list(rows), 0
    shown = list(rows[:LATEST_SHOWN])
    return shown, rows.count() - len(shown) if len(shown) == LATEST_SHOWN else 0
