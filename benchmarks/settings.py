"""The real settings, with the floor's view added."""

from pathlib import Path

from trash_site.settings import *  # noqa: F403
from trash_site.settings import TEMPLATES

ROOT_URLCONF = "benchmarks.floor"
TEMPLATES[0]["DIRS"].append(Path(__file__).parent / "templates")  # type: ignore[attr-defined]
