"""The convention kit: everything for a table without a screen, in one PDF."""

from collections.abc import Collection
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import TextChoices
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from campaigns import stock
from campaigns.access import Viewer
from campaigns.powers import Gear
from campaigns.words import Difficulty
from characters import npc_cards, printing
from characters.models import Character, Item, Status
from core import pdf
from office.house_rules.form import SQUAD_SIZES
from sessions.models import Mission
from story.booklet import Booklet

CARDS_A_PAGE = 12
SPARES = 2


class Part(TextChoices):
    """In the order of their pages."""

    SHEETS = "sheets", gettext_lazy("The squad's sheets")
    SPARES = "spares", gettext_lazy("Spare sheets: the reserve, or blank ones")
    CARDS = "cards", gettext_lazy("Item cards")
    MAT = "mat", gettext_lazy("A mat for the bowls")
    RULES = "rules", gettext_lazy("The rules on one page")
    SCENARIO = "scenario", gettext_lazy("The scenario")
    NPCS = "npcs", gettext_lazy("The NPCs, six to a page")
    HANDOUTS = "handouts", gettext_lazy("The scenario's handouts")


class Choice(forms.Form):
    """With no `part` at all, it is every part. With no `mission`, it is the next one to be played."""

    part = forms.MultipleChoiceField(label=gettext_lazy("Parts"), choices=[("", ""), *Part.choices], required=False)
    mission = forms.ModelChoiceField(Mission.objects.none(), label=gettext_lazy("Mission"), required=False)

    def __init__(self, viewer: Viewer, data: Any) -> None:
        super().__init__(data)
        self.missions = with_a_scenario(viewer)
        self.fields["mission"].queryset = Mission.visible_to(viewer)  # type: ignore[attr-defined]

    def clean_part(self) -> list[str]:
        # The page always sends an empty one, since a browser sends nothing for boxes that are not ticked.
        if parts := list(filter(None, self.cleaned_data["part"] or Part.values)):
            return parts
        raise ValidationError(_("Tick at least one part of the kit."))

    def clean_mission(self) -> Mission | None:
        to_come = (one for one in self.missions if one.is_running or one.is_draft)
        return self.cleaned_data["mission"] or next(to_come, None)


def with_a_scenario(viewer: Viewer) -> list[Mission]:
    """The one under way, then the drafts, then the others from the latest."""
    missions = Mission.visible_to(viewer).filter(scenes__void=False).distinct()
    return sorted(missions, key=lambda one: (not one.is_running, not one.is_draft, -one.number, one.pk))


def document(viewer: Viewer, paper: str, parts: Collection[str], mission: Mission | None) -> pdf.Document:
    campaign = viewer.campaign
    everybody = list(Character.visible_to(viewer).select_related("portrait").prefetch_related("items"))

    def having(*statuses: Status, is_npc: bool = False) -> list[Character]:
        return [one for one in everybody if one.status in statuses and one.is_npc == is_npc]

    squad, reserve = having(Status.SQUAD, Status.ABSENT), having(Status.RESERVE)
    spares = [*reserve, *[None] * (SPARES - len(reserve))]
    booklet = Booklet(campaign, mission) if mission else None
    # The scenario points to its own NPCs' cards, so they come with it.
    its_npcs = booklet.npcs if booklet and {Part.SCENARIO, Part.NPCS} & {*parts} else []
    on_file = npc_cards.without_copies(having(Status.RESERVE, Status.ENGAGED, is_npc=True))
    sheets = [*(squad if Part.SHEETS in parts else []), *(spares if Part.SPARES in parts else [])]
    contents = {
        "card_pages": _card_pages(viewer, [*squad, *reserve]) if Part.CARDS in parts else [],
        "has_mat": Part.MAT in parts,
        "has_rules": Part.RULES in parts,
        "booklet": booklet if Part.SCENARIO in parts else None,
        "npc_cards": npc_cards.cards(dict.fromkeys([*its_npcs, *(on_file if Part.NPCS in parts else [])])),
        "handouts": booklet.handouts() if booklet and Part.HANDOUTS in parts else [],
    }
    if not sheets and not any(contents.values()):
        raise ValidationError(_("There is nothing yet to print in those parts of the kit."))
    return printing.sheets(
        campaign,
        sheets,
        paper,
        template="office/kit.html",
        stylesheet="css/booklet.css",
        levels=Difficulty.labels,
        thresholds=[(size, [campaign.house.threshold(level, size) for level in Difficulty]) for size in SQUAD_SIZES],
        **contents,
    )


def _card_pages(viewer: Viewer, players: list[Character]) -> list[list[Gear]]:
    """A card for each item that a player holds, then one for each of the armoury's others."""
    held = [item.gear for item in Item.visible_to(viewer).filter(carrier__in=players)]
    carried = {stock.translated(gear).name for gear in held} | {gear.name for gear in held}
    cards = held + [gear for name, gear in viewer.campaign.house.gear.items() if name not in carried]
    return [cards[at : at + CARDS_A_PAGE] for at in range(0, len(cards), CARDS_A_PAGE)]
