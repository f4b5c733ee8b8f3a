from django.urls import include, path
from django.views.i18n import set_language

import review.urls
import sessions.urls
import story.urls
import table.urls
from characters.views import face
from core import error_views, job_views
from core.views import health

handler400 = error_views.bad_request
handler404 = error_views.not_found
handler500 = error_views.server_error

playing = [url for app in (table, sessions, story, review) for url in app.urls.in_a_campaign]

urlpatterns = [
    path("c/<slug:slug>/", include((playing, "play"))),
    path("", include("table.urls")),
    path("", include("story.urls")),
    path("", include("transfer.urls")),
    path("", include("office.urls")),
    path("", include("campaigns.urls")),
    path("c/<slug:slug>/", include("characters.urls")),
    path("c/<slug:slug>/", include("api.urls")),
    path("tetro/", include("tetro.urls")),
    path("faces/<slug:drawing>.svg", face, name="face"),
    path("jobs/<slug:token>/", job_views.job_page, name="job"),
    path("jobs/<slug:token>/file", job_views.job_file, name="job_file"),
    path("health/", health, name="health"),
    path("language/", set_language, name="set_language"),
]
