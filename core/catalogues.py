import functools
import hashlib
from pathlib import Path

from django.conf import settings


def fingerprint() -> str:
    """Changes when a language is added or a translation is changed."""
    return _fingerprint(tuple(code for code, _name in settings.LANGUAGES), tuple(map(Path, settings.LOCALE_PATHS)))


@functools.cache
def _fingerprint(languages: tuple[str, ...], folders: tuple[Path, ...]) -> str:
    digest = hashlib.sha256(" ".join(languages).encode())
    for folder in folders:
        for catalogue in sorted(folder.glob("*/LC_MESSAGES/*.mo")):
            digest.update(catalogue.read_bytes())
    return digest.hexdigest()[:16]
