from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from campaigns.access import viewer_or_404
from core.text import whole_number
from review import counting
from review.story import played_missions


@require_safe
def page(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = viewer_or_404(request, slug)
    missions = played_missions(viewer)
    chosen = missions.filter(pk=whole_number(request.GET.get("mission", ""))).first()
    found = counting.numbers(viewer, chosen)
    return render(request, "review/numbers.html", {"numbers": found, "missions": missions, "chosen": chosen})
