from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_safe

from campaigns.access import viewer_or_404
from review.archives import records


@require_safe
def record(request: HttpRequest, slug: str, key: str) -> HttpResponse:
    if not any(one.key == key for one in records(viewer_or_404(request, slug))):
        raise Http404
    return redirect("play:archives", slug)
