from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from campaigns.access import gm_or_404
from core import pdf
from office import kit


@require_safe
def kit_pdf(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = gm_or_404(request, slug)
    return pdf.respond(request, f"{slug}-kit", lambda paper: kit.render(viewer, paper))
