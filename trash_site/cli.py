"""The `trash-jdr` command."""

import gettext
import io
import os
import sys

from django.core.management import execute_from_command_line

from trash_site import environment


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "trash_site.settings"
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="")  # Windows would write a redirected export in cp1252
    try:
        environment.secret_key()
    except OSError as error:
        # Django's translations need the settings, which need this folder.
        _ = gettext.translation(
            "django", environment.PACKAGE_DIR / "locale", [environment.language()], fallback=True
        ).gettext
        sys.exit(_("The data folder cannot be used (%s). Set TRASH_DATA_DIR to another one.") % error)
    execute_from_command_line(["trash-jdr", *sys.argv[1:]])
