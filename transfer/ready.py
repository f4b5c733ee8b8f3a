"""The missions that come with the app. They are our own stories, kept in `missions/` as ordinary mission folders."""

import functools
from dataclasses import dataclass
from pathlib import Path

from django.templatetags.static import static
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from campaigns.access import Viewer
from sessions.models import Mission
from story.moves.filing import file_outline
from story.outline import Outline
from transfer import mission_file
from transfer.parts import Parts

FOLDER = Path(__file__).with_name("missions")
LESSON = "lesson"


@dataclass(frozen=True)
class ReadyMission:
    # The name of its folder, and of its cover among the static files.
    key: str
    genre: str
    duration: str
    pitch: str

    @property
    def is_lesson(self) -> bool:
        return self.key == LESSON

    @property
    def outline(self) -> Outline:
        return _outline(self.key, get_language())

    @property
    def title(self) -> str:
        return self.outline.title

    @property
    def picture(self) -> str:
        """The address of its cover, which has no words and gives nothing away."""
        return static(f"missions/{self.key}.svg")

    def file(self, viewer: Viewer, request_key: str = "") -> Mission:
        """As a new draft, in the reader's language."""
        return file_outline(viewer, *mission_file.read(Parts.of_folder(FOLDER / self.key)), request_key)


def missions() -> list[ReadyMission]:
    """In the reader's language. The lesson comes first."""
    evening = _("2 to 3 hours")
    return [
        ReadyMission(
            LESSON,
            _("Learn the game"),
            _("20 minutes"),
            _(
                "Post a letter, thirty yards away. "
                "One rule to a scene, and one death, for a table that has never played."
            ),
        ),
        ReadyMission(
            "chosen-one",
            _("Escort"),
            evening,
            _(
                "The hero of the prophecy is an idiot, which suits the Realms. "
                "Keep him alive without his noticing, or his sister takes over."
            ),
        ),
    ]


def find(key: str) -> ReadyMission | None:
    return next((mission for mission in missions() if mission.key == key), None)


@functools.cache
def _outline(key: str, _language: str) -> Outline:
    return mission_file.read(Parts.of_folder(FOLDER / key))[0]
