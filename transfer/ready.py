"""The missions that come with the app. They are our own stories, kept in `missions/` as ordinary mission folders."""

import functools
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings
from django.templatetags.static import static
from django.utils.translation import get_language, override
from django.utils.translation import gettext as _

from campaigns.access import Viewer
from campaigns.models import Campaign
from sessions.models import Mission
from story.moves.filing import file_outline
from story.outline import Outline
from transfer import mission_file
from transfer.parts import Parts

FOLDER = Path(__file__).with_name("missions")
LESSON = "lesson"
# They are written for these.
SQUAD_SIZES = (3, 4, 5, 6)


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

    def draft_in(self, campaign: Campaign) -> Mission | None:
        """One that is filed and not yet played, in any language, unless the GM has given it another title."""
        titles = [_outline(self.key, language).title for language, _name in settings.LANGUAGES]
        return campaign.missions.filter(status=Mission.Status.DRAFT, title__in=titles).last()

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
        ReadyMission(
            "losing-count",
            _("Election"),
            evening,
            _(
                "The Realms' candidate for mayor is a vampire, and his first rally is at noon. "
                "You have until Sunday to get an urn elected."
            ),
        ),
        ReadyMission(
            "goldfish",
            _("Whodunnit"),
            evening,
            _(
                "The Lord of Darkness's goldfish has vanished from a spa full of monsters in bathrobes. "
                "He arrives at dawn, and you were minding the bowl."
            ),
        ),
    ]


def find(key: str) -> ReadyMission | None:
    return next((mission for mission in missions() if mission.key == key), None)


@functools.cache
def _outline(key: str, language: str) -> Outline:
    with override(language):
        return mission_file.read(Parts.of_folder(FOLDER / key))[0]
