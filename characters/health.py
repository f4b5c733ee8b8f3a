from dataclasses import dataclass

from django.utils.translation import gettext as _

from characters.rules import Build


@dataclass(frozen=True)
class Track:
    key: str
    now: int
    most: int

    @property
    def name(self) -> str:
        return _("Physical health") if self.key == "physical" else _("Social health")


def tracks(build: Build, physical: int, social: int) -> tuple[Track, Track]:
    return Track("physical", physical, build.max_physical_health), Track("social", social, build.max_social_health)
