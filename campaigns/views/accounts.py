from django.contrib.auth import login, views
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from campaigns.forms import SignUpForm
from campaigns.models import Campaign, User


def log_in(request: HttpRequest) -> HttpResponse:
    if not User.objects.exists():
        return redirect("sign_up")
    view = views.LoginView.as_view(extra_context={"is_first": not User.has_first_gm()})
    return view(request)  # type: ignore[return-value]


def sign_up(request: HttpRequest) -> HttpResponse:
    form = SignUpForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        user = form.save()
        Campaign.objects.filter(owner=None).update(owner=user)
        login(request, user)
        return redirect("home")
    context = {"form": form, "is_first": not User.has_first_gm(), "has_accounts": User.objects.exists()}
    return render(request, "registration/sign_up.html", context)
