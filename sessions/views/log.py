from collections.abc import AsyncIterator
from typing import Any

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from campaigns.access import viewer_or_404
from sessions import export
from sessions.models import Entry, Session
from sessions.models.log import EntryQuerySet

PAGE = 100


def _page(request: HttpRequest, entries: EntryQuerySet, *, newest_first: bool) -> dict[str, Any]:
    """Pages by sequence number, so that nothing repeats or goes missing while play goes on."""
    start = request.GET.get("from", "")
    if start.isascii() and start.isdecimal():
        entries = entries.filter(**{"sequence__lte" if newest_first else "sequence__gte": int(start[:12])})
    found = list((entries.reverse() if newest_first else entries).to_read()[: PAGE + 1])
    return {"entries": found[:PAGE], "following": found[PAGE] if len(found) > PAGE else None}


@require_safe
def whole_log(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = viewer_or_404(request, slug)
    page = _page(request, Entry.visible_to(viewer).select_related("session__mission"), newest_first=True)
    return render(request, "sessions/log.html", {**page})


@require_safe
def session(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    viewer = viewer_or_404(request, slug)
    found = get_object_or_404(Session.visible_to(viewer).select_related("mission"), pk=pk)
    page = _page(request, Entry.visible_to(viewer).filter(session=found), newest_first=False)
    return render(request, "sessions/session.html", {"session": found, **page})


@require_safe
def jsonl(request: HttpRequest, slug: str) -> StreamingHttpResponse:
    entries = export.whole_log(viewer_or_404(request, slug))

    # Asynchronous, or Django would read it whole before sending any.
    async def chunks() -> AsyncIterator[str]:
        after = 0
        while batch := [entry async for entry in entries.filter(sequence__gt=after)[:500]]:
            yield "".join(map(export.json_line, batch))
            after = batch[-1].sequence

    headers = {"Content-Disposition": content_disposition_header(True, f"{slug}.jsonl")}
    return StreamingHttpResponse(chunks(), content_type="application/jsonl; charset=utf-8", headers=headers)
