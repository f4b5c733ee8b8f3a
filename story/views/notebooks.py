"""A player's notebook, beside those of the others that this viewer may read."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from campaigns.access import viewer_or_404
from core.errors import Refusal
from core.http import refusal
from sessions.engine.declaration import execute
from story import mentions
from story.merging import has_clash
from story.models import Notebook
from story.models.notebook import TEXT_LENGTH


@require_safe
@never_cache
def page(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = viewer_or_404(request, slug)
    notebooks = list(Notebook.visible_to(viewer))
    own = viewer.seat and next((one for one in notebooks if one.seat == viewer.seat), Notebook(seat=viewer.seat))
    texts = {one.seat_id: mentions.Text.of(one, "text") for one in notebooks if one.text}
    directory = mentions.Directory.read(viewer.campaign, texts.values())
    linked = {seat: directory.linked(viewer, text) for seat, text in texts.items()}
    context = {
        "own": own,
        "to_edit": own and mentions.to_edit(viewer, own, "text"),
        "fair_copy": own and linked.get(own.seat_id),
        "has_clash": own and has_clash(own.text),
        "others": [(one, linked[one.seat_id]) for one in notebooks if one.text and one is not own],
        "length": TEXT_LENGTH,
    }
    return render(request, "story/notebooks.html", context)


@require_POST
def save(request: HttpRequest, slug: str) -> HttpResponse:
    """`write-notebook`, answered with what the notebook now holds. See `autosave.js`."""
    viewer = viewer_or_404(request, slug)
    try:
        execute(viewer, "write-notebook", request.POST)
    except Refusal as refused:
        return refusal(request, refused.messages, refused.status, code=refused.code)
    notebook = Notebook.objects.filter(seat=viewer.seat).first()
    return JsonResponse({"text": mentions.to_edit(viewer, notebook, "text") if notebook else ""})
