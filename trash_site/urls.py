from django.contrib.auth.decorators import login_not_required
from django.urls import include, path
from django.views.i18n import set_language

urlpatterns = [
    path("", include("office.urls")),
    path("accounts/", include("campaigns.urls")),
    path("c/<slug:slug>/", include("characters.urls")),
    path("c/<slug:slug>/", include("sessions.urls")),
    path("language/", login_not_required(set_language), name="set_language"),
]
