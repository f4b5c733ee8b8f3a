import shutil
from functools import partial

from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe
from django_htmx.http import HttpResponseClientRefresh

from core import files, jobs
from core.http import error_page, is_htmx


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def job_page(request: HttpRequest, token: str) -> HttpResponse:
    """A POST cancels it."""
    job = jobs.find(request, token)
    if job is None:
        gone = HttpResponseClientRefresh() if is_htmx(request) else _gone(request)
        gone.status_code = 404  # A proxy then asks its next server, which may hold the job.
        return gone
    if request.method == "POST":
        job.cancel()
        return HttpResponseRedirect(job.back, status=303)
    size = job.path.stat().st_size if job.file else 0
    return render(request, "core/job.html", {"job": job, "size": size})


@never_cache
@require_safe
def job_file(request: HttpRequest, token: str) -> HttpResponseBase:
    job = jobs.find(request, token)
    if job is None:
        return _gone(request)
    if not job.file:
        return HttpResponseRedirect(job.url)
    name, content_type = job.file
    with job.path.open("rb") as file:
        response = files.LargeDownload(partial(shutil.copyfileobj, file), name, content_type)
    response["Content-Disposition"] = str(content_disposition_header(content_type != "application/pdf", name))
    return response


def _gone(request: HttpRequest) -> HttpResponse:
    advice = _("A file is kept for an hour, and only for whoever asked for it. Ask for it again: nothing is lost.")
    return error_page(request, 404, _("This file is not here"), advice)
