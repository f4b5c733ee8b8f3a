"""Sheets on paper."""

from collections.abc import Sequence
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from campaigns.access import Viewer
from campaigns.models import Campaign
from characters.models import Character
from characters.models.character import IN_PLAY, LIVING
from core import pdf

GEAR_LINES = 6
DENSEST = 4  # the classes density-N of paper.css
DESCRIPTION_LINES = 30
LETTERS_PER_DENSITY = 1200  # A long description starts in smaller type, since each try is slow.


def living(viewer: Viewer, *, with_reserve: bool = True) -> list[Character]:
    """The living player characters: squad, then reserve."""
    statuses = LIVING if with_reserve else IN_PLAY
    found = (
        Character.visible_to(viewer)
        .filter(is_npc=False, status__in=statuses)
        .select_related("portrait")
        .prefetch_related("items")
    )
    if not found:
        raise ValidationError(_("There is no living character to print."))
    return sorted(found, key=lambda character: statuses.index(character.status))


def sheets(
    campaign: Campaign,
    characters: Sequence[Character | None],
    paper: str,
    template: str = "characters/paper.html",
    stylesheet: str = "",
    **more: Any,
) -> pdf.Document:
    """One page for each character, and a blank one for None. A sheet that overflows is set again, smaller."""
    whole = context(campaign, characters, paper) | more

    def refit(page_of: dict[str, int]) -> bool:
        overflowing = [
            page
            for at, page in enumerate(whole["pages"])
            if page_of[f"top-{at}"] != page_of[f"end-{at}"] and not page["is_overleaf"]
        ]
        for page in overflowing:
            _make_room(page)
        return bool(overflowing)

    return pdf.Document(template, whole, stylesheet, refit)


def _make_room(page: dict[str, Any]) -> None:
    """In a browser, paper.js takes the same steps."""
    if page["density"] < DENSEST:
        page["density"] += 1
    elif page["on_one_line"]:
        page["description"], page["on_one_line"] = page["on_one_line"], ""
    else:
        page["is_overleaf"] = True


def context(campaign: Campaign, characters: Sequence[Character | None], paper: str) -> dict[str, Any]:
    return {"campaign": campaign, "paper": pdf.Paper(paper), "pages": [_page(character) for character in characters]}


def _page(character: Character | None) -> dict[str, Any]:
    items = character.carried if character else []
    description = character.description if character else ""
    text = description if description.count("\n") < DESCRIPTION_LINES else _on_one_line(description)
    return {
        "character": character,
        "items": items,
        "blank_lines": range(GEAR_LINES - len(items)),
        "description": text,
        "on_one_line": _on_one_line(text) if "\n" in text else "",
        "density": min(DENSEST, len(description) // LETTERS_PER_DENSITY),
        "is_overleaf": False,
        "is_for_browser": pdf.is_for_browser,
    }


def _on_one_line(text: str) -> str:
    """For a text whose lines do not fit. The leading space keeps it from being read as one long heading."""
    return "&nbsp;" + " / ".join(line for line in text.splitlines() if line.strip())
