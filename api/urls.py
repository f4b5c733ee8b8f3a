from django.urls import path

from api import views
from api.discord import views as discord

urlpatterns = [
    path("connections/", views.connections, name="connections"),
    path("connections/tokens/<int:pk>/revoke/", views.revoke, name="revoke_token"),
    path("connections/discord/", discord.save, name="discord"),
    path("connections/discord/test/", discord.test, name="test_discord"),
    path("connections/discord/disconnect/", discord.disconnect, name="disconnect_discord"),
]
