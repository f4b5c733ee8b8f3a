from django.conf import settings
from django.contrib import auth
from django.contrib.auth import views
from django.contrib.auth.forms import PasswordChangeForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from campaigns import batches
from campaigns.access import user_or_log_in
from campaigns.forms import LogInForm, SignUpForm
from campaigns.models import AccountInvitation, Campaign, User
from core import limits, network
from core.db import one_at_a_time
from core.http import refusal
from core.phones import Vantage
from core.text import fold
from core.tunnel import tunnel


def _is_open_to_all() -> bool:
    """On a hosted server, a passer-by never gets the first account."""
    return settings.OPEN_SIGN_UP and User.has_first_gm() if settings.HOSTS else settings.LAN and not tunnel.origin


def _is_open(request: HttpRequest) -> bool:
    """A tunnel can pass for this computer. So while one is on, the computer may create only the first account."""
    is_trusted = network.is_at_the_computer(request) and not (tunnel.origin and User.has_first_gm())
    return is_trusted or _is_open_to_all()


def log_in(request: HttpRequest) -> HttpResponse:
    if _is_open(request) and not User.objects.exists():
        return redirect("sign_up")
    view = views.LoginView.as_view(
        form_class=LogInForm, extra_context={"is_first": not User.has_first_gm(), "is_open": _is_open(request)}
    )
    if request.method != "POST":
        return view(request)  # type: ignore[return-value]
    address = limits.address(request)
    attempts = [
        (limits.ACCOUNT_ATTEMPTS, address),
        (limits.PASSWORD_ATTEMPTS, (address, fold(request.POST.get("username", "")))),
    ]
    for limit, who in attempts:
        limit.spend(who)
    response: HttpResponse = view(request)  # type: ignore[assignment]
    if response.status_code == 302:  # Logged in. Only failures count.
        for limit, who in attempts:
            limit.spend(who, -1)
    return response


def sign_up(request: HttpRequest) -> HttpResponse:
    invitation = AccountInvitation.valid(request.GET.get("invitation", ""))
    form = SignUpForm(request.POST if request.method == "POST" else None)
    if form.is_bound:
        limits.ACCOUNT_ATTEMPTS.spend(limits.address(request))
    if not (_is_open(request) or invitation.exists()):
        if settings.HOSTS or (tunnel.origin and User.has_first_gm()):
            return refusal(
                request, [_("Accounts here are by invitation. Ask one of this server's GMs for a new link.")], 403
            )
        advice = _(
            "Players need no account. A GM creates one on the computer where the app is running, or by invitation."
        )
        return refusal(request, [advice], 403)
    if form.is_valid():
        user = form.save(commit=False)
        with one_at_a_time("sign-up"):
            # Asked again under the lock: the same link or name may have been sent twice at once.
            if User.named(user.username).exists() or not (invitation.delete()[0] or _is_open(request)):
                return redirect("login")
            user.save()
            Campaign.objects.filter(owner=None).update(owner=user)
        auth.login(request, user)
        return redirect("home")
    context = {"form": form, "is_first": not User.has_first_gm(), "has_accounts": User.objects.exists()}
    return render(request, "registration/sign_up.html", context)


def account(request: HttpRequest) -> HttpResponse:
    user = user_or_log_in(request)
    form = PasswordChangeForm(user, request.POST if request.method == "POST" else None)
    form.fields["old_password"].widget.attrs.pop("autofocus")
    form.fields["new_password1"].help_text, form.fields["new_password2"].help_text = _("At least 8 characters."), ""
    if form.is_bound:
        limits.PASSWORD_ATTEMPTS.spend(user.pk)
    if form.is_valid():
        auth.update_session_auth_hash(request, form.save())
        user.end_open_pages()
        return redirect(f"{request.path}?changed")
    return render(
        request, "registration/account.html", {"form": form, "may_invite": not _is_open_to_all() and not user.is_demo}
    )


@require_POST
def invite(request: HttpRequest) -> HttpResponse:
    if user_or_log_in(request).is_demo:
        return refusal(request, [_("The demo's account cannot invite anybody.")], 403)
    limits.ACCOUNT_ATTEMPTS.spend(limits.address(request))
    reach = Vantage.of(request).reach
    link = reach.best + AccountInvitation.objects.create().path
    return render(request, "registration/invitation.html", {"link": link, "reach": reach})


@require_POST
def delete_account(request: HttpRequest) -> HttpResponse:
    user = user_or_log_in(request)
    limits.PASSWORD_ATTEMPTS.spend(user.pk)
    if not user.check_password(request.POST.get("password", "")):
        return refusal(request, [_("That is not your password.")])
    shared = list(user.shared_campaigns.all())
    batches.delete(user.campaigns.all(), User.objects.filter(pk=user.pk))
    for campaign in shared:
        campaign.announce()
    auth.logout(request)
    return redirect("login")
