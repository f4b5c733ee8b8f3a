from django.urls import include, path
from django.views.i18n import set_language

from core.views import health

urlpatterns = [
    path("", include("sessions.urls")),
    path("", include("office.urls")),
    path("", include("campaigns.urls")),
    path("c/<slug:slug>/", include("characters.urls")),
    path("tetro/", include("tetro.urls")),
    path("health/", health, name="health"),
    path("language/", set_language, name="set_language"),
]
