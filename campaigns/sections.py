"""Where everything is: the navigation bar's sections, and the pages that each leads on to."""

from dataclasses import dataclass, replace

from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from campaigns.access import Viewer


@dataclass(frozen=True)
class Page:
    label: Promise | str
    # It takes only the campaign's slug.
    route: str


@dataclass(frozen=True)
class Section(Page):
    # A symbol of `navigation.svg`.
    icon: str
    summary: Promise | str
    pages: tuple[Page, ...] = ()
    # The routes of its other pages, between spaces.
    inside: str = ""

    def holds(self, route: str) -> bool:
        return route in (self.route, *(page.route for page in self.pages), *self.inside.split())


_OFFICE = Section(
    _("Office"),
    "campaign",
    "office",
    _("Missions to prepare, players to invite, and what there is to print."),
    (
        Page(_("Players"), "people"),
        Page(_("Ready missions"), "ready_missions"),
        Page(_("Draw a mission"), "draw_mission"),
        Page(_("House rules"), "rules"),
        Page(_("Armoury"), "armoury"),
    ),
    "play:scenario play:rehearsal import_mission kit apply_rules",
)
_TABLE = Section(_("Table"), "play:table", "table", _("The game under way: the scene, the dice and the squad."))
_CHARACTERS = Section(
    _("Characters"),
    "play:files",
    "characters",
    _("The squad, the reserve, the NPCs and the bestiary."),
    (Page(_("Recruit a character"), "play:new_character"), Page(_("Import characters"), "import_characters")),
    "play:sheet play:edit_character play:new_npc",
)
_ARCHIVES = Section(
    _("Archives"),
    "play:archives",
    "archives",
    _("Who is who, and what is left hanging: people, places, clues and threads."),
    inside="play:record play:dossiers",
)
_LOOT = Section(_("Loot"), "play:loot", "loot", _("The squad's stash, and what the dead left behind."))
_LOG = Section(
    _("Log"),
    "play:log",
    "log",
    _("All that happened, roll by roll and mission by mission."),
    (Page(_("Missions"), "play:missions"), Page(_("Numbers"), "play:numbers"), Page(_("Memorial"), "play:memorial")),
    "play:session play:mission play:replay play:recap",
)

_FOR_GMS = (
    _OFFICE,
    _TABLE,
    _CHARACTERS,
    replace(
        _ARCHIVES, pages=(Page(_("Notebooks"), "play:notebooks"),), inside="play:record play:dossiers play:dossier"
    ),
    _LOOT,
    _LOG,
)
_FOR_PLAYERS = (
    replace(_TABLE, route="play:phone", inside="play:sheet play:new_character play:edit_character"),
    _ARCHIVES,
    Section(_("Notebook"), "play:notebooks", "notebook", _("Your own notes, and those that the others share.")),
    replace(_LOOT, pages=(Page(_("Armoury"), "armoury"),)),
    _LOG,
)


def of(viewer: Viewer) -> tuple[Section, ...]:
    return _FOR_GMS if viewer.is_gm else _FOR_PLAYERS
