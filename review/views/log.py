from collections.abc import AsyncIterator

from asgiref.sync import sync_to_async
from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from campaigns.access import Viewer, viewer_or_404
from core.forms import faults_of
from core.http import refusal
from core.text import whole_number
from review import export
from review.blocks import by_session
from review.reader import Filters
from sessions.engine.facts import KINDS
from sessions.models import Entry, Session


def _read(request: HttpRequest, viewer: Viewer, session: Session | None = None) -> HttpResponse:
    """A mission, a session or a scene reads from its start, and the whole campaign from its latest news."""
    query = request.GET.copy()
    query.pop("from", None)
    if session:
        query["session"] = str(session.pk)
    filters = Filters(viewer, query)
    page = filters.page(whole_number(request.GET.get("from", "")), newest_first=not filters.is_a_stretch)
    context = {
        "filters": filters,
        "faults": faults_of(filters),
        "query": query.urlencode(),
        "session": session,
        "sittings": by_session(viewer, page["blocks"]),
    }
    return render(request, "review/log.html", context | page)


@require_safe
def whole_log(request: HttpRequest, slug: str) -> HttpResponse:
    return _read(request, viewer_or_404(request, slug))


@require_safe
def session(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    viewer = viewer_or_404(request, slug)
    return _read(request, viewer, get_object_or_404(Session.visible_to(viewer).select_related("mission"), pk=pk))


@require_safe
def entry(request: HttpRequest, slug: str, sequence: int) -> HttpResponse:
    """An entry's permanent link. A step leads to its roll, and a star or a note to what it is about."""
    found = get_object_or_404(Entry.visible_to(viewer_or_404(request, slug)), sequence=sequence)
    if KINDS[found.kind].is_step:
        found = Entry.objects.filter(action=found.action_id).last() or found
    shown = found.target if found.target and not found.undone else found.sequence
    return redirect(reverse("play:log", args=[slug], query={"from": shown}, fragment=f"entry{shown}"))


@require_safe
def download(request: HttpRequest, slug: str, form: str) -> HttpResponseBase:
    viewer = viewer_or_404(request, slug)
    filters = Filters(viewer, request.GET)
    if not filters.is_valid():
        return refusal(request, faults_of(filters))
    batches = export.batches(viewer, filters.exported(), form)

    # Asynchronous, or Django would read it whole before sending any.
    async def chunks() -> AsyncIterator[str]:
        while (batch := await sync_to_async(lambda: next(batches, None))()) is not None:
            yield batch

    headers = {"Content-Disposition": content_disposition_header(True, f"{slug}.{form}")}
    return StreamingHttpResponse(
        chunks(), content_type=f"{export.FORMATS[form].content_type}; charset=utf-8", headers=headers
    )
