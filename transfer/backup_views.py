"""The backups' pages. A backup holds every account and campaign, so they are for the first GM, at the computer."""

import functools
import shutil
from collections.abc import Callable
from typing import IO

from django.contrib import auth
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from campaigns.access import first_gm_at_the_computer, gm_role
from campaigns.models import Campaign, User
from core import files, jobs, limits, live
from core.http import go_to, refusal
from core.keys import request_key
from transfer import backup as whole
from transfer import kept_backups, salvage
from transfer.automatic_backups import clerk
from transfer.kept_backups import Reason


def _at_the_computer(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    """For a view that takes the request and the GM's account, and may raise a refusal."""

    @never_cache
    @functools.wraps(view)
    def answer(request: HttpRequest, **route: str) -> HttpResponseBase:
        user = first_gm_at_the_computer(request)
        try:
            return view(request, user, **route)
        except ValidationError as error:
            return refusal(request, error.messages)

    return answer


@require_safe
@_at_the_computer
def every_backup(request: HttpRequest, user: User) -> HttpResponse:
    kept = kept_backups.every()
    context = {
        "kept": kept,
        "lost": kept_backups.lost_campaigns(kept),
        "are_automatic": kept_backups.are_automatic(),
        "has_failed": clerk.has_failed,
        "folder": kept_backups.folder(),
        "limit": files.MAX_WITH_PICTURES,
        "returned": Campaign.objects.filter(slug=request.GET.get("returned", "").replace("\0", "")).first(),
    }
    return render(request, "transfer/backups.html", context)


@require_safe
@_at_the_computer
def one_backup(request: HttpRequest, user: User, backup: str) -> HttpResponse:
    kept, here = kept_backups.named(backup), dict(Campaign.objects.values_list("slug", "name"))
    held = {line.slug for line in kept.contents.campaigns} if kept.contents else set()
    context = {
        "kept": kept,
        "here": here,
        "newer": [name for slug, name in here.items() if slug not in held],
        "can_restore": kept_backups.are_automatic(),
    }
    return render(request, "transfer/backup.html", context)


@require_safe
@_at_the_computer
def download(request: HttpRequest, user: User, backup: str = "") -> HttpResponseBase:
    """A kept one or, with no name, one of the present."""
    limits.PRINTS.spend(user.pk)  # It costs as much as a PDF.
    kept = kept_backups.named(backup) if backup else None

    def write(file: IO[bytes], tell: jobs.Tell) -> None:
        if kept:
            with kept.path.open("rb") as source:
                shutil.copyfileobj(source, file)
        else:
            tell(_("Copying the database"), 0)
            with whole.taken() as taken:
                taken.pack(file, jobs.part(tell, 0.2, 1))

    name = f"trash-jdr-{timezone.localtime(kept.made_at if kept else None):%Y-%m-%d-%Hh%M}.zip"
    with files.writing(kept_backups.folder().parent):
        return jobs.give(request, _("Download a backup"), jobs.File(name, "application/zip"), write)


@require_POST
@_at_the_computer
def upload(request: HttpRequest, user: User) -> HttpResponse:
    """It is only checked and kept. Its page then says what it holds, and asks what to do with it."""
    limits.PRINTS.spend(user.pk)
    sent = files.upload(request, files.MAX_WITH_PICTURES)

    def read(file: IO[bytes], tell: jobs.Tell) -> str:
        tell(_("Checking the file"), None)
        with whole.opened(file, sent.name or "") as opened:
            tell(_("Writing the file"), None)
            return reverse("backup", args=[kept_backups.shelve(opened, Reason.FILE).name])

    if jobs.is_wanted(request):
        return jobs.start_reading(request, _("Restore from a file"), sent, read)
    return go_to(request, read(sent, jobs.silently))


@require_POST
@_at_the_computer
def restore(request: HttpRequest, user: User, backup: str) -> HttpResponse:
    if not kept_backups.are_automatic():  # Other workers would go on with the old secret key.
        raise ValidationError(_("On PostgreSQL, stop the server and run “trash-jdr restore FILE --force”."))
    if not request.POST.get("sure"):
        raise ValidationError(_("Tick the box to confirm. Nothing was changed."))
    with kept_backups.named(backup).open() as opened:
        whole.replace_everything(opened, first=lambda: kept_backups.keep(Reason.RESTORE))
    _stay_logged_in(request, user)
    live.hub.wake()
    return go_to(request, reverse("restored"))


def _stay_logged_in(request: HttpRequest, user: User) -> None:
    """If the backup has this account with this password. The browser's key stays, so its other tabs carry on."""
    session = request.session
    same = User.objects.filter(username=user.username, password=user.password).first()
    if same is None:
        session.flush()
        return
    session.update({auth.SESSION_KEY: str(same.pk), auth.HASH_SESSION_KEY: same.get_session_auth_hash()})
    session.delete()  # The backup may hold it, or not.
    session.save(must_create=True)


@require_safe
def restored(request: HttpRequest) -> HttpResponse:
    """For anybody, since the account that restored may be gone. It tells nothing of the data."""
    return render(request, "transfer/restored.html")


@require_POST
@_at_the_computer
def bring_back(request: HttpRequest, user: User, backup: str) -> HttpResponse:
    limits.PRINTS.spend(user.pk)
    kept, slug, key = kept_backups.named(backup), request.POST.get("campaign", ""), request_key(request)

    def bring(tell: jobs.Tell) -> str:
        with kept.open() as opened:
            campaign = salvage.bring_back(opened, slug, user, key, tell)
        if gm_role(campaign, user.pk):
            return campaign.get_absolute_url()
        return reverse("backups", query={"returned": campaign.slug})

    if jobs.is_wanted(request):
        return jobs.start(request, _("A campaign from a backup"), lambda _output, tell: bring(tell))
    return go_to(request, bring(jobs.silently))


@require_POST
@_at_the_computer
def delete(request: HttpRequest, user: User, backup: str) -> HttpResponse:
    for kept in kept_backups.every():
        if kept.name == backup:  # A second tap finds none.
            with files.writing(kept.path):
                kept.path.unlink()
    return go_to(request, reverse("backups"))
