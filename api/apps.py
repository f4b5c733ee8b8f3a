from django.apps import AppConfig

from core.db import restored


class ApiConfig(AppConfig):
    name = "api"

    def ready(self) -> None:
        from api.discord import setup  # It needs the models.

        restored.connect(setup.forget_what_was_waiting)
