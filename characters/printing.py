"""Sheets on paper."""

from collections.abc import Sequence
from typing import Any

from django.core.exceptions import ValidationError
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from campaigns.access import Viewer
from campaigns.models import Campaign
from characters.models import Character
from characters.models.character import LIVING
from core import pdf

GEAR_LINES = 6


def living(viewer: Viewer, *, with_reserve: bool = True) -> list[Character]:
    """The living player characters: squad, then reserve."""
    statuses = LIVING if with_reserve else LIVING[:-1]
    found = Character.visible_to(viewer).filter(is_npc=False, status__in=statuses).prefetch_related("items")
    if not found:
        raise ValidationError(_("There is no living character to print."))
    return sorted(found, key=lambda character: statuses.index(character.status))


def sheets(campaign: Campaign, characters: Sequence[Character | None], paper: str) -> bytes:
    """One page for each character, and a blank one for None."""
    context = {"campaign": campaign, "paper": pdf.Paper(paper), "pages": [_page(one) for one in characters]}
    return pdf.printer.render(render_to_string("characters/paper.html", context))


def _page(character: Character | None) -> dict[str, Any]:
    items = list(character.items.all()) if character else []
    text = (character.name * 3 + character.description if character else "") + "".join(
        item.name + item.power_text for item in items
    )
    # Wide letters count double, so that a sheet written in capitals still fits its page.
    bulk = len(text) + sum(not letter.islower() and not letter.isspace() for letter in text) + 60 * len(items)
    if character:
        bulk += 15 * character.max_physical_health
    return {
        "character": character,
        "items": items,
        "blank_lines": range(max(0, GEAR_LINES - len(items))),
        "density": "packed" if bulk > 1800 else "tight" if bulk > 850 else "roomy",
    }
