from django.urls import path

from story.views import booklet, pictures, portraits

in_a_campaign = [
    path("pictures/<slug:digest>.jpg", pictures.picture, name="picture"),
    path("npcs/<int:pk>/portrait.jpg", portraits.npc_portrait, name="npc_portrait"),
    path("missions/<int:pk>/booklet.pdf", booklet.booklet_pdf, name="booklet"),
]

urlpatterns = [
    path("screen/<slug:token>/pictures/<slug:digest>.jpg", pictures.screen_picture, name="screen_picture"),
    path("screen/<slug:token>/portraits/<int:pk>.jpg", portraits.screen_portrait, name="screen_portrait"),
]
