"""What is known before Django starts: the data folder, the secret key and the default language."""

import os
import secrets
import tempfile
from pathlib import Path

import platformdirs

PACKAGE_DIR = Path(__file__).resolve().parent


def language() -> str:
    return "en" if os.environ.get("TRASH_LANGUAGE", "").lower().startswith("en") else "fr"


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
