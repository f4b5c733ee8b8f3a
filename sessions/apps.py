from django.apps import AppConfig


class PlayConfig(AppConfig):
    name = "sessions"
    label = "play"  # "sessions" is Django's own
