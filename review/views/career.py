from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from campaigns.access import viewer_or_404
from characters.models import Character
from core.http import is_htmx
from review import career


@require_safe
@never_cache
def page(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    """The sheet asks for the record alone."""
    viewer = viewer_or_404(request, slug)
    character = get_object_or_404(Character.visible_to(viewer), pk=pk, is_npc=False)
    template = "review/career.html#record" if is_htmx(request) else "review/career.html"
    return render(request, template, {"character": character, "career": career.of(viewer, character)})
