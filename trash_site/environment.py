"""What is known before Django starts: the data folder, the database, the secret key and the languages."""

import importlib.util
import locale
import os
import secrets
import tempfile
from pathlib import Path
from typing import Any

import dj_database_url
import platformdirs

PACKAGE_DIR = Path(__file__).resolve().parent
WAIT_SECONDS = 15  # for the database
# Each with its name in its own tongue. The first is the default. To add one, see docs/contributing.md.
LANGUAGES = [
    ("fr", "Français"),
    ("en", "English"),
]


def language() -> str:
    """The one that TRASH_LANGUAGE starts with, so that "en_GB.UTF-8" is English."""
    wanted = os.environ.get("TRASH_LANGUAGE", "").lower().replace("_", "-")
    return max((code for code, _name in LANGUAGES if wanted.startswith(code)), key=len, default=LANGUAGES[0][0])


def spoken_languages() -> list[str]:
    """For somebody who has never set a variable: that of commands, then the system's own if it is another of ours."""
    try:
        system = os.environ.get("TRASH_LANGUAGE") or locale.getlocale()[0] or ""  # "en_GB", or "English_Ireland"
    except ValueError:
        system = ""
    return list(dict.fromkeys([language(), *(code for code, _name in LANGUAGES if system.lower().startswith(code))]))


def data_dir() -> Path:
    chosen = os.environ.get("TRASH_DATA_DIR") or platformdirs.user_data_dir("trash-jdr", appauthor=False)
    path = Path(chosen).expanduser().resolve()
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path


def secret_key() -> str:
    path = data_dir() / "secret-key"
    if not path.exists() or not path.stat().st_size:
        # Written aside, then renamed: a crash never leaves half a key.
        with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as draft:
            draft.write(secrets.token_urlsafe(50))
        Path(draft.name).replace(path)
    return path.read_text().strip()


def database() -> dict[str, Any]:
    """Raises ValueError for a DATABASE_URL that cannot be used."""
    if url := os.environ.get("DATABASE_URL"):
        chosen: dict[str, Any] = dict(dj_database_url.parse(url, conn_health_checks=True))
        if chosen["ENGINE"] != "django.db.backends.sqlite3":
            if chosen["ENGINE"] != "django.db.backends.postgresql" or not importlib.util.find_spec("psycopg_pool"):
                raise ValueError(url)
            chosen.setdefault("OPTIONS", {})["pool"] = {"min_size": 2, "max_size": 12, "timeout": WAIT_SECONDS}
            return chosen
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": chosen["NAME"] if url else data_dir() / "trash.sqlite3",
        "CONN_MAX_AGE": None,  # Opening one reads the whole schema.
        "OPTIONS": {
            # SQLite ignores select_for_update: writers queue at BEGIN instead.
            "transaction_mode": "IMMEDIATE",
            "timeout": WAIT_SECONDS,
            # Without fullfsync, macOS answers before the disk has the data. Other systems ignore it.
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA fullfsync=ON",
        },
    }
