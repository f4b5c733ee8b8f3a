"""The `trash-jdr` command."""

import gettext
import importlib.metadata
import io
import os
import sys

from django.core.management import execute_from_command_line
from django.utils.translation import to_locale

from trash_site import environment


def main() -> None:
    if sys.argv[1:] in (["--version"], ["version"]):  # Django would give its own.
        print(importlib.metadata.version("trash-jdr"))
        return
    os.environ["DJANGO_SETTINGS_MODULE"] = "trash_site.settings"
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="")  # Windows would write a redirected export in cp1252
    if isinstance(sys.stderr, io.TextIOWrapper):
        sys.stderr.reconfigure(encoding="utf-8", errors="backslashreplace")
    # Django's translations need the settings, which need what is checked here.
    _ = gettext.translation(
        "django", environment.PACKAGE_DIR / "locale", [to_locale(environment.language())], fallback=True
    ).gettext
    try:
        environment.secret_key()
        environment.database()
    except OSError as error:
        sys.exit(_("The data folder cannot be used (%s). Set TRASH_DATA_DIR to another one.") % error)
    except ValueError:
        sys.exit(
            _("DATABASE_URL must read postgresql://user:password@host/name, and needs: pip install '.[postgresql]'")
        )
    execute_from_command_line(["trash-jdr", *sys.argv[1:]])
