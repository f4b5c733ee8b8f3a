import importlib
import importlib.util
import pkgutil

from django.apps import AppConfig, apps


class PlayConfig(AppConfig):
    name = "sessions"
    label = "play"  # "sessions" is Django's own

    def ready(self) -> None:
        """Imports each app's `moves`, a module or a package of them. That declares its moves and its entries."""
        for app in apps.get_app_configs():
            if importlib.util.find_spec(f"{app.name}.moves"):
                moves = importlib.import_module(f"{app.name}.moves")
                for module in pkgutil.iter_modules(getattr(moves, "__path__", []), f"{moves.__name__}."):
                    importlib.import_module(module.name)
