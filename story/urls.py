from django.urls import path

from story.views import pictures

in_a_campaign = [
    path("pictures/<slug:digest>.jpg", pictures.picture, name="picture"),
]

urlpatterns = [
    path("screen/<slug:token>/pictures/<slug:digest>.jpg", pictures.screen_picture, name="screen_picture"),
]
