import contextlib

from django.conf import settings
from django.contrib import auth
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from campaigns import recovery
from campaigns.access import check_at_the_computer
from campaigns.forms import NewPasswordForm
from core import limits, network
from core.db import one_at_a_time
from core.errors import TooMany
from core.http import refusal


@never_cache
def forgotten(request: HttpRequest) -> HttpResponse:
    """Its answer holds nothing secret, since a proxy on this computer can pass for its browser."""
    if request.method != "POST":
        return _explain(request, is_sent="sent" in request.GET)
    check_at_the_computer(request)
    try:
        link = recovery.issue(request.get_port())
    except OSError as error:
        return refusal(request, [_("The link cannot be written in the data folder (%s).") % error.strerror], 503)
    with contextlib.suppress(TooMany):  # No tab opens, but the page says where the file is.
        limits.TABS_OPENED.spend("this computer")
        recovery.show(link)
    return redirect(f"{request.path}?sent")


def _explain(request: HttpRequest, status: int = 200, **context: bool) -> HttpResponse:
    facts = {"is_hosted": bool(settings.HOSTS), "file": recovery.file(), "minutes": recovery.MINUTES}
    facts["is_at_the_computer"] = network.is_at_the_computer(request)
    return render(request, "registration/forgotten.html", facts | context, status=status)


@never_cache
def new_password(request: HttpRequest, token: str) -> HttpResponse:
    check_at_the_computer(request)
    if not recovery.is_valid(token):
        return _explain(request, 404, is_expired=True)
    form = NewPasswordForm(request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return render(request, "registration/new_password.html", {"form": form})
    user = form.cleaned_data["account"]
    user.set_password(form.cleaned_data["new_password1"])
    with one_at_a_time("new-password"):
        if not recovery.is_valid(token):  # Asked again under the lock: it may have been sent twice at once.
            return redirect("home")
        user.save(update_fields=["password"])
        recovery.spend()
    user.end_open_pages()
    auth.login(request, user)
    return redirect(reverse("account", query={"changed": ""}))
