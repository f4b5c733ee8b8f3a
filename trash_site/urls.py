from django.urls import include, path
from django.views.i18n import set_language

urlpatterns = [
    path("", include("sessions.urls")),
    path("", include("office.urls")),
    path("", include("campaigns.urls")),
    path("c/<slug:slug>/", include("characters.urls")),
    path("tetro/", include("tetro.urls")),
    path("language/", set_language, name="set_language"),
]
