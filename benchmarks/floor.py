"""The floor: one query and one template, behind the same server and middleware as every page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path

from campaigns.models import Campaign
from trash_site import urls


def floor(request: HttpRequest) -> HttpResponse:
    return render(request, "floor.html", {"found": Campaign.objects.first()})


urlpatterns = [path("floor/", floor), *urls.urlpatterns]
