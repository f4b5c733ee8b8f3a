"""What the zip's launcher runs. It speaks French, with no catalogue, since the app may be what is broken."""

import ctypes
import os
import sys
import traceback
from pathlib import Path

# Of a file in the zip. Windows opens a path of up to 259 characters, and skips longer ones when it extracts.
LONGEST_PATH = 125
LONGEST_FOLDER = 259 - 1 - LONGEST_PATH

TOO_FAR = """
Le chemin de ce dossier est trop long pour Windows ({length} caractères, pour {limit} au plus) :
{folder}
Extrayez de nouveau le zip, directement dans Documents ou sur le Bureau."""
INCOMPLETE = """
Un fichier du programme manque, ou Windows refuse de l’ouvrir.
Supprimez ce dossier, puis extrayez de nouveau le zip. Si cela recommence, voyez si l’antivirus a bloqué un fichier."""


def main() -> None:
    sys.stderr.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    folder = str(Path(sys.executable).parents[1])
    if len(folder) > LONGEST_FOLDER:
        sys.exit(TOO_FAR.format(length=len(folder), limit=LONGEST_FOLDER, folder=folder))
    os.environ.pop("DATABASE_URL", None)  # It would be another program's: the zip only knows SQLite.
    if sys.argv[1:] == ["start"]:
        _ignore_clicks()
    try:
        from trash_site import cli

        cli.main()
    except ImportError:
        traceback.print_exc()
        sys.exit(INCOMPLETE)


def _ignore_clicks() -> None:
    """In Windows' older console a click selects text, and stops the program at its next line until a key is pressed."""
    if sys.platform == "win32":
        standard_input, quick_edit, extended_flags = -10, 0x40, 0x80
        windows, mode = ctypes.windll.kernel32, ctypes.c_ulong()
        console = windows.GetStdHandle(standard_input)
        if windows.GetConsoleMode(console, ctypes.byref(mode)):
            windows.SetConsoleMode(console, mode.value & ~quick_edit | extended_flags)


if __name__ == "__main__":
    main()
