"""The log, a page at a time or as it is written."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from typing import Annotated, Any

from asgiref.sync import sync_to_async
from django.db import connections, transaction
from django.http import HttpRequest, StreamingHttpResponse
from ninja import Header, Path, Query, Router

from api.models import Token
from api.v1 import entries
from api.v1.access import token_of, viewer_of
from campaigns.access import Viewer
from core import live
from core.db import snapshot
from core.errors import TooMany
from review import export
from sessions.models import Entry

PAGE, LONGEST_PAGE = 200, 1000
LAST = 2**31 - 1

router = Router(tags=["The log"])


def _after(viewer: Viewer, sequence: int, limit: int) -> list[export.Row]:
    return export.rows(viewer, Entry.visible_to(viewer).filter(sequence__gt=sequence)[:limit])


@router.get("log", openapi_extra=entries.answer("LogPage"))
def log(
    request: HttpRequest,
    slug: Path[str],
    after: Annotated[int, Query(ge=0, le=LAST)] = 0,
    limit: Annotated[int, Query(ge=1, le=LONGEST_PAGE)] = PAGE,
) -> dict[str, Any]:
    """The entries after that sequence number, oldest first. While `next` is not null, ask again with it as `after`."""
    with snapshot():
        found = _after(viewer_of(request), after, limit + 1)
    following = found[limit - 1].line.sequence if len(found) > limit else None
    return {"entries": [row.record for row in found[:limit]], "next": following}


@router.get("events", openapi_extra=entries.answer("Events", "text/event-stream"))
def events(
    request: HttpRequest,
    slug: Path[str],
    after: Annotated[int | None, Query(ge=0, le=LAST)] = None,
    last_event_id: Annotated[int | None, Header(alias="Last-Event-ID", ge=0, le=LAST)] = None,
) -> StreamingHttpResponse:
    """The entries as server-sent events: from `Last-Event-ID`, or else from `after`, or else from now on.

    Each event's `id` is the entry's sequence number, and its `data` the entry. A comment is sent every 15 seconds.
    """
    viewer = viewer_of(request)
    if not live.hub.has_room_to_watch(viewer.campaign.topic):
        raise TooMany(live.PING_SECONDS)
    start = after if last_event_id is None else last_event_id
    if start is None:
        start = Entry.visible_to(viewer).values_list("sequence", flat=True).last() or 0
    return StreamingHttpResponse(_follow(token_of(request), start), headers=live.HEADERS)


async def _follow(token: Token, sequence: int) -> AsyncIterator[str]:
    with live.hub.watching(token.campaign.topic) as changed:
        yield f": open\nid: {sequence}\n\n"  # A client that is cut off before any entry resumes from here.
        while not live.hub.is_closed:
            changed.clear()
            found = await sync_to_async(_news)(token, sequence)
            if found is None:
                return
            if found:
                sequence = found[-1][0]
                yield "".join(f"id: {number}\ndata: {entry}\n\n" for number, entry in found)
            if len(found) < PAGE:
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(changed.wait(), live.PING_SECONDS)
                if not changed.is_set():
                    yield ": ping\n\n"


def _news(token: Token, sequence: int) -> list[tuple[int, str]] | None:
    """None once the token is dead."""
    try:
        with snapshot():
            # By its digest, since a restored backup may give its id to another.
            today = Token.of_digest(token.digest)
            viewer = today.viewer() if today else None
            return [(row.line.sequence, row.json) for row in _after(viewer, sequence, PAGE)] if viewer else None
    finally:
        if not transaction.get_connection().in_atomic_block:
            connections.close_all()  # A stream lasts all evening.
