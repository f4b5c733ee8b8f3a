"""How the story's own addresses answer a move."""

import functools
from collections.abc import Callable
from typing import Any, TypeVar

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from campaigns.access import Viewer, gm_or_404
from core.errors import Refusal, Stale
from core.http import refusal
from core.text import whole_number
from sessions.models import Entry
from sessions.moves.gear import ItemDiscarded
from sessions.moves.preparation import Planned
from story.models.drafted import Drafted
from story.moves.shredding import Shredded

D = TypeVar("D", bound=Drafted)


def gm_write(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """For a view that takes the request and the GM, and may raise a refusal."""

    @require_POST
    @functools.wraps(view)
    def answer(request: HttpRequest, slug: str, **route: Any) -> HttpResponse:
        viewer = gm_or_404(request, slug)
        try:
            return view(request, viewer, **route)
        except Refusal as refused:
            return refusal(request, refused.messages, refused.status, code=refused.code)
        except ValidationError as error:
            return refusal(request, error.messages)

    return answer


def just_made(rows: "QuerySet[D]", key: str) -> D | None:
    """A drafting move returns no entry, so its row is found by the request's key, or else is the newest."""
    return (key and rows.filter(creation_key=key).first()) or rows.order_by("pk").last()


def check_not_shredded(rows: "QuerySet[D]", pk: str) -> None:
    """For an editor that is still open on it."""
    if not rows.filter(pk=whole_number(pk)).exists():
        raise Stale(_("This was deleted elsewhere. Your text is kept in this browser: undo the deletion in the log."))


def last_deletion(viewer: Viewer) -> Entry | None:
    """Pages offer to undo one for as long as it is the last thing that was logged."""
    entry = viewer.campaign.entries.last()
    if entry and entry.kind == Planned.kind and entry.facts["dropped"]:
        return entry
    return entry if entry and entry.kind in (Shredded.kind, ItemDiscarded.kind) else None
