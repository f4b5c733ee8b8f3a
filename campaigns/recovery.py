"""The link that replaces a forgotten password. It exists only in the data folder, so having it proves access there."""

import re
import secrets
import sys
import tempfile
import time
from pathlib import Path

from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.crypto import constant_time_compare

from core import data_folder, desktop

MINUTES = 15


def file() -> Path:
    return data_folder.path("new-password.html")


def _token() -> str:
    """Empty if there is none, or if it is too old."""
    try:
        age, page = abs(time.time() - file().stat().st_mtime), file().read_text("utf-8", errors="replace")
    except OSError:
        return ""
    found = re.search(r'data-token="([\w-]+)"', page)
    return found[1] if found and age < MINUTES * 60 else ""


def issue(port: str) -> str:
    """Asking again keeps the same link, so that nobody can void the one that the GM is using."""
    token = _token() or secrets.token_urlsafe(32)
    # Not the request's host, which is the asker's choice.
    link = f"http://127.0.0.1:{port}{reverse('new_password', args=[token])}"
    # A temporary file is readable by its owner alone.
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=file().parent, delete=False) as draft:
        draft.write(render_to_string("registration/new_password_file.html", {"link": link, "token": token}))
    Path(draft.name).replace(file())
    return link


def show(link: str) -> None:
    """On Linux, the computer's other users can read the address that a program is started with."""
    desktop.open_in_browser(file().as_uri() if sys.platform == "linux" else link)


def is_valid(token: str) -> bool:
    return bool(expected := _token()) and constant_time_compare(token, expected)


def spend() -> None:
    file().unlink(missing_ok=True)
